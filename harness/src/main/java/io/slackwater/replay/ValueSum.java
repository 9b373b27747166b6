package io.slackwater.replay;

import io.slackwater.event.Event;
import java.math.BigDecimal;

/**
 * Adds up events' values exactly, both signed and absolute. A retraction counts against its sign.
 */
public final class ValueSum {
  /** Billions of whole numbers this short fit in a long, which is quicker. */
  private static final int SHORT_DIGITS = 9;

  private long shortGains;
  private BigDecimal gains = BigDecimal.ZERO;
  private BigDecimal deductions = BigDecimal.ZERO;

  public void add(Event event) {
    BigDecimal value = event.value();
    if (value.signum() < 0 != event.retraction()) {
      deductions = deductions.add(value.abs());
    } else if (value.scale() == 0 && value.precision() <= SHORT_DIGITS) {
      shortGains += Math.abs(value.longValue());
    } else {
      gains = gains.add(value.abs());
    }
  }

  public void add(ValueSum other) {
    gains = gains.add(other.gains).add(BigDecimal.valueOf(other.shortGains));
    deductions = deductions.add(other.deductions);
  }

  public BigDecimal signed() {
    return gains.add(BigDecimal.valueOf(shortGains)).subtract(deductions);
  }

  public BigDecimal absolute() {
    return gains.add(BigDecimal.valueOf(shortGains)).add(deductions);
  }
}
