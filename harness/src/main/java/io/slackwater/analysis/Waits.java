package io.slackwater.analysis;

import io.slackwater.replay.TapeSummary;
import io.slackwater.replay.WindowOutcome;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** How long results waited, from window end to publication, on the arrival clock. */
public record Waits(long medianMs, long p99Ms) {
  /** Null if no window closed, or the tape has no arrival times. */
  public static @Nullable Waits of(List<WindowOutcome> windows, TapeSummary tape) {
    return of(
        windows.stream()
            .filter(tape::covers)
            .map(WindowOutcome::waitMs)
            .filter(Objects::nonNull)
            .mapToLong(Long::longValue));
  }

  /** Null if there are none. */
  public static @Nullable Waits of(LongStream millis) {
    long[] waits = millis.sorted().toArray();
    return waits.length == 0 ? null : new Waits(nearestRank(waits, 50), nearestRank(waits, 99));
  }

  private static long nearestRank(long[] sorted, long percentile) {
    return sorted[(int) ((percentile * sorted.length + 99) / 100) - 1];
  }
}
