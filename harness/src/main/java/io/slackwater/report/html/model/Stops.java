package io.slackwater.report.html.model;

import io.slackwater.time.Durations;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Where a slider may rest: round durations, close together at first and wider along the tail. */
final class Stops {
  private static final long[] ROUND_STEPS =
      Stream.of(
              "1ms 2ms 5ms 10ms 20ms 50ms 100ms 200ms 500ms 1s 2s 5s 10s 30s 1m 2m 5m 10m 30m 1h 2h 6h 12h 1d"
                  .split(" "))
          .mapToLong(text -> Durations.parse(text).toMillis())
          .toArray();
  private static final long SHORTEST_RANGE_MILLIS = 1_000;

  /** A step is at most this small a part of where it starts, or of the usual need. */
  private static final int FINENESS = 30;

  /** Bounds the number of stops where the tail is very long. */
  private static final int FINEST_PART_OF_RANGE = 5_000;

  private Stops() {}

  /**
   * Stops from 0 to a little past the longest need and every one of {@code waits}, which they hold.
   */
  static List<Long> covering(long usualNeedMillis, long longestNeedMillis, List<Long> waits) {
    var stops = new TreeSet<>(waits);
    stops.add(longestNeedMillis);
    long range = Math.max(SHORTEST_RANGE_MILLIS, stops.last() + stops.last() / 10);
    long usual = usualNeedMillis > 0 ? usualNeedMillis : range;
    long finest = Math.max(usual / FINENESS, range / FINEST_PART_OF_RANGE);
    long stop = 0;
    while (stop <= range) {
      stops.add(stop);
      long step = roundStep(Math.max(finest, stop / FINENESS));
      stop = (stop / step + 1) * step;
    }
    return List.copyOf(stops);
  }

  private static long roundStep(long mostMillis) {
    long step = Arrays.stream(ROUND_STEPS).filter(each -> each <= mostMillis).max().orElse(1);
    return step * Math.max(1, Long.highestOneBit(mostMillis / ROUND_STEPS[ROUND_STEPS.length - 1]));
  }
}
