package io.slackwater.engine.sweep;

import static java.util.Objects.requireNonNull;

import io.slackwater.policy.Clock;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.LateEvent;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.Playback;
import io.slackwater.replay.Publication;
import io.slackwater.replay.Survey;
import io.slackwater.replay.Surveyed;
import io.slackwater.replay.Trace;
import io.slackwater.replay.TraceLedger;
import io.slackwater.scenario.NamedPolicy;
import io.slackwater.tape.Tape;
import io.slackwater.window.WindowKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Every policy in one pass, from each event's needed lag. It starts no Flink. */
public final class SweepEngine implements Engine {
  /** What a frontier depends on. */
  private record ClockSettings(Clock clock, Partitioning partitioning) {
    static ClockSettings of(Policy policy) {
      return new ClockSettings(policy.clock(), policy.partitioning());
    }
  }

  /** Refuses windows that no one needed lag can decide. */
  public static void requireSupport(WindowKind windows) {
    Grid.of(windows);
  }

  @Override
  public String name() {
    return "sweep";
  }

  @Override
  public Surveyed<List<Outcome>> compare(Tape tape, Experiment experiment) {
    Map<ClockSettings, List<Policy>> byClock =
        experiment.policies().stream()
            .map(NamedPolicy::policy)
            .collect(Collectors.groupingBy(ClockSettings::of));
    return Survey.play(
        tape,
        Tape.Ids.SKIP,
        experiment,
        survey -> {
          var sweeps = new HashMap<ClockSettings, Sweep>();
          byClock.forEach(
              (clock, policies) ->
                  sweeps.put(clock, new Sweep(experiment, policies, survey.layout())));
          Tasks.runAll(
              survey, experiment, sweeps.values().stream().<Tasks<?>>map(Sweep::lanes).toList());
          var outcomes = new HashMap<ClockSettings, Function<NamedPolicy, Outcome>>();
          sweeps.forEach((clock, sweep) -> outcomes.put(clock, sweep.finish()));
          return experiment.policies().stream()
              .map(
                  named ->
                      requireNonNull(outcomes.get(ClockSettings.of(named.policy()))).apply(named))
              .toList();
        });
  }

  @Override
  public Surveyed<Playback> replay(Tape tape, Experiment experiment) {
    return Survey.play(
        tape,
        Tape.Ids.KEEP,
        experiment,
        survey -> {
          var results = new ArrayList<Publication>();
          var late = new ArrayList<LateEvent>();
          var bookkeeper =
              new TraceLedger(experiment.policy(), survey.layout(), results::add, late::add);
          Trace.End end = SweepTrace.run(survey, experiment, bookkeeper);
          return new Playback(
              bookkeeper.totals(), end.watermark(), results, late, bookkeeper.open());
        });
  }
}
