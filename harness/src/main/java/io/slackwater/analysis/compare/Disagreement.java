package io.slackwater.analysis.compare;

import io.slackwater.replay.Outcome;
import io.slackwater.replay.Playback;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds where the two engines first part. Any answer is a fault in one of them. */
public final class Disagreement {
  private Disagreement() {}

  public static Optional<String> inOutcomes(List<Outcome> flink, List<Outcome> sweep) {
    return IntStream.range(0, flink.size())
        .mapToObj(i -> inOutcome(flink.get(i), sweep.get(i)))
        .flatMap(Optional::stream)
        .findFirst();
  }

  public static Optional<String> inPlaybacks(Playback flink, Playback sweep) {
    return first("result", flink.results(), sweep.results())
        .or(() -> first("late event", flink.late(), sweep.late()))
        .or(() -> first("open window", flink.open(), sweep.open()));
  }

  private static Optional<String> inOutcome(Outcome flink, Outcome sweep) {
    return first("window", flink.windows(), sweep.windows())
        .or(() -> first("total", List.of(flink.totals()), List.of(sweep.totals())))
        .or(() -> first("outcome", List.of(flink), List.of(sweep)))
        .map(text -> "Under " + flink.named().name() + ": " + text);
  }

  private static <T> Optional<String> first(String what, List<T> flink, List<T> sweep) {
    return IntStream.range(0, Math.max(flink.size(), sweep.size()))
        .filter(i -> !at(flink, i).equals(at(sweep, i)))
        .mapToObj(
            i ->
                "The engines disagree. The first %s that differs:\n  flink: %s\n  sweep: %s"
                    .formatted(what, at(flink, i), at(sweep, i)))
        .findFirst();
  }

  private static Object at(List<?> items, int index) {
    return index < items.size() ? items.get(index) : "nothing";
  }
}
