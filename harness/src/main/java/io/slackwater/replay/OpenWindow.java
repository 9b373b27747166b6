package io.slackwater.replay;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** One key's window that has not closed by the snapshot. */
public record OpenWindow(
    String key, Instant start, Instant end, long count, @Nullable BigDecimal sum) {
  public static final Comparator<OpenWindow> BY_END_THEN_KEY =
      Comparator.comparing(OpenWindow::end).thenComparing(OpenWindow::key);
}
