package io.slackwater.runner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The sums of the records that are punctual under these changes. A run whose watermarks are never
 * ahead of theirs loses none of those records either, and so can use the sums.
 *
 * @param sums by the node of their source
 */
record Summing(Map<Integer, LagChange> changes, Map<Integer, SharedSums> sums) {
  static final Summing NONE = new Summing(Map.of(), Map.of());

  // Each part reads its way past those before it, so more would gain little. The count is fixed,
  // since the order of a window's rows may depend on it.
  private static final int PARTS = 4;

  /** Makes them in parts, which the cores share. */
  static Summing of(
      Runner runner,
      Map<Integer, LagChange> changes,
      Supplier<? extends Runner.Sinks> fresh,
      Workers workers,
      DoubleConsumer progress) {
    Map<Integer, BitSet> landmarks =
        runner.sources.stream()
            .filter(it -> runner.summable.contains(it.source.node()) && !mayIdle(it, runner))
            .collect(toMap(it -> it.source.node(), SourceRecords::landmarks));
    if (landmarks.isEmpty()) {
      return NONE;
    }
    List<Map<Integer, SharedSums>> parts =
        IntStream.range(0, PARTS).mapToObj(part -> part(part, runner, landmarks)).toList();
    List<FutureTask<Map<Integer, Hindsight>>> runs =
        parts.stream()
            .map(
                part ->
                    new FutureTask<>(
                        () ->
                            new Run(
                                    runner,
                                    changes,
                                    Map.of(),
                                    fresh.get(),
                                    runner.tracing(false, Set.of()).blind(),
                                    part)
                                .play(progress)))
            .toList();
    runs.stream().skip(1).forEach(workers::start);
    runs.forEach(FutureTask::run);
    runs.forEach(Workers::resultOf);
    return new Summing(
        changes,
        landmarks.entrySet().stream()
            .collect(
                toMap(
                    Map.Entry::getKey,
                    it ->
                        new SharedSums(
                            it.getValue(),
                            parts.stream()
                                .map(part -> requireNonNull(part.get(it.getKey())))
                                .toList()))));
  }

  /** None, unless the others differ at most in that they wait longer. */
  Map<Integer, SharedSums> sumsFor(Map<Integer, LagChange> others) {
    return others.keySet().equals(changes.keySet())
            && others.entrySet().stream()
                .allMatch(it -> it.getValue().trails(requireNonNull(changes.get(it.getKey()))))
        ? sums
        : Map.of();
  }

  // Idleness depends on every record, and lets the watermark pass sums that are still held.
  private static boolean mayIdle(SourceRecords<?> records, Runner runner) {
    return Watermarking.idlesWithin(
        runner.job,
        records.source,
        Duration.ofMillis(records.longestSilenceMillis(runner.startMillis(), runner.endMillis())));
  }

  /** Any other source plays no record. */
  private static Map<Integer, SharedSums> part(
      int part, Runner runner, Map<Integer, BitSet> landmarks) {
    return runner.sources.stream()
        .collect(
            toMap(
                it -> it.source.node(),
                it -> {
                  BitSet own = landmarks.get(it.source.node());
                  int size = it.size() / PARTS + 1;
                  return own == null
                      ? new SharedSums(new BitSet(), 0, 0)
                      : new SharedSums(own, part * size, (part + 1) * size);
                }));
  }
}
