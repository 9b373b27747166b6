package io.slackwater.engine.sweep;

import static java.util.Objects.requireNonNull;

import io.slackwater.event.Event;
import io.slackwater.event.Filtered;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.tape.Layout;
import io.slackwater.time.Instants;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The calculators of one clock. There is a single one, unless the rules keep each partition's time
 * apart, as Kafka Streams does with a task for each.
 */
final class Tasks<S extends NeededLagCalculator.Sink> {
  private final Map<String, NeededLagCalculator<S>> byPartition = new LinkedHashMap<>();
  private final @Nullable NeededLagCalculator<S> only;
  private final long atMillis;
  private long nowMillis = Instants.NONE;

  /** {@code sinks} is given each task's partition, or an empty name for the single task. */
  Tasks(Experiment experiment, Policy policy, Layout layout, Function<String, S> sinks) {
    atMillis = experiment.atMillis();
    if (experiment.rules().windowsEachPartitionApart()) {
      Policy alone = policy.withPartitioning(Partitioning.DEFAULT);
      for (String name : layout.partitions()) {
        byPartition.put(
            name, new NeededLagCalculator<>(experiment, alone, List.of(name), sinks.apply(name)));
      }
      only = null;
    } else {
      only = new NeededLagCalculator<>(experiment, policy, layout.partitions(), sinks.apply(""));
      byPartition.put("", only);
    }
  }

  void feed(List<Event> events) {
    for (Event event : events) {
      nowMillis = Math.max(nowMillis, event.arrivalTimeMillis());
      if (only != null) {
        only.feed(event, nowMillis);
      } else if (!Filtered.is(event)) {
        // A windowed aggregate of Kafka Streams keeps its own time, from the records that reach it.
        requireNonNull(byPartition.get(event.partition())).feed(event, nowMillis);
      }
    }
  }

  /** Call it after the last event. */
  void runToSnapshot() {
    if (atMillis != Instants.NONE) {
      all().forEach(task -> task.frontier().runTo(atMillis));
    }
  }

  Collection<NeededLagCalculator<S>> all() {
    return byPartition.values();
  }

  /** The least watermark among the tasks that have one. */
  @Nullable Instant watermark(Duration lag) {
    return all().stream()
        .map(task -> task.frontier().watermark(lag))
        .filter(Objects::nonNull)
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  long lagMillis(Policy policy) {
    return all().iterator().next().meanLag().millis(policy);
  }
}
