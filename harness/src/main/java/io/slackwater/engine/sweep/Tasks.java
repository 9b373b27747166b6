package io.slackwater.engine.sweep;

import static java.util.Objects.requireNonNull;

import io.slackwater.event.Event;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Survey;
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
 * The lanes of one clock: a single one, or one for each partition where the rules keep them apart.
 */
public final class Tasks<S extends NeededLagCalculator.Sink> {
  private final Map<String, NeededLagCalculator<S>> byPartition = new LinkedHashMap<>();
  private final @Nullable NeededLagCalculator<S> only;

  /** {@code sinks} is given each lane's partition, or an empty name for the single lane. */
  Tasks(Experiment experiment, Policy policy, Layout layout, Function<String, S> sinks) {
    if (experiment.rules().windowsEachPartitionApart()) {
      Policy alone = policy.withPartitioning(Partitioning.DEFAULT);
      layout
          .partitions()
          .forEach(
              name ->
                  byPartition.put(
                      name,
                      new NeededLagCalculator<>(
                          experiment, alone, List.of(name), sinks.apply(name))));
      only = null;
    } else {
      only = new NeededLagCalculator<>(experiment, policy, layout.partitions(), sinks.apply(""));
      byPartition.put("", only);
    }
  }

  /** Feeds the survey to new lanes under the experiment's first policy, and returns them. */
  public static <S extends NeededLagCalculator.Sink> Tasks<S> run(
      Survey survey, Experiment experiment, Function<String, S> sinks) {
    var lanes = new Tasks<>(experiment, experiment.policy(), survey.layout(), sinks);
    runAll(survey, experiment, List.of(lanes));
    return lanes;
  }

  /** Feeds the whole survey to each set of lanes, up to the snapshot. */
  static void runAll(Survey survey, Experiment experiment, List<? extends Tasks<?>> clocks) {
    Tasks<?>[] all = clocks.toArray(Tasks<?>[]::new);
    for (Event event = survey.next(); event != null; event = survey.next()) {
      for (Tasks<?> lanes : all) {
        lanes.of(event).feed(event, survey.arrivalClockMillis());
      }
    }
    if (experiment.atMillis() != Instants.NONE) {
      clocks.forEach(
          lanes -> lanes.all().forEach(lane -> lane.frontier().runTo(experiment.atMillis())));
    }
  }

  public Collection<NeededLagCalculator<S>> all() {
    return byPartition.values();
  }

  /** The least watermark among the lanes that have one. */
  public @Nullable Instant watermark(Duration lag) {
    return all().stream()
        .map(lane -> lane.frontier().watermark(lag))
        .filter(Objects::nonNull)
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  private NeededLagCalculator<S> of(Event event) {
    return only != null ? only : requireNonNull(byPartition.get(event.partition()));
  }
}
