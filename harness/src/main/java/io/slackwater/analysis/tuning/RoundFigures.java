package io.slackwater.analysis.tuning;

import io.slackwater.time.Durations;
import java.util.List;
import java.util.stream.Stream;

/** Rounds a wait up to a figure that a person would type, adding at most a third. */
final class RoundFigures {
  private static final List<Long> STEPS =
      Stream.of(
              "1d", "6h", "1h", "30m", "10m", "5m", "1m", "30s", "10s", "5s", "1s", "500ms",
              "100ms", "50ms", "10ms", "5ms")
          .map(step -> Durations.parse(step).toMillis())
          .toList();

  private RoundFigures() {}

  /** With a quarter more, for a tape whose delays vary. */
  static long withMargin(long millis) {
    return atOrAbove(millis + millis / 4);
  }

  static long atOrAbove(long millis) {
    long step = STEPS.stream().filter(each -> each <= millis / 3).findFirst().orElse(1L);
    return (millis + step - 1) / step * step;
  }
}
