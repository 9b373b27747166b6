package io.slackwater.window;

import io.slackwater.event.Event;
import java.math.BigDecimal;

/** The count and the exact sum of a window's events, less those taken back. */
public record Totals(long count, BigDecimal sum) {
  public static final Totals NONE = new Totals(0, BigDecimal.ZERO);

  public Totals plus(Event event) {
    return new Totals(
        count + event.weight(),
        event.retraction() ? sum.subtract(event.value()) : sum.add(event.value()));
  }

  public Totals plus(Totals other) {
    return new Totals(count + other.count, sum.add(other.sum));
  }
}
