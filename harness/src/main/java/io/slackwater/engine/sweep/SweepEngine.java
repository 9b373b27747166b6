package io.slackwater.engine.sweep;

import static java.util.Objects.requireNonNull;

import io.slackwater.decode.EventDetail;
import io.slackwater.event.Event;
import io.slackwater.policy.AutoLag;
import io.slackwater.policy.Clock;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Basis;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.LateEvent;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.Playback;
import io.slackwater.replay.Publication;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.Trace;
import io.slackwater.replay.TraceLedger;
import io.slackwater.replay.Tracer;
import io.slackwater.scenario.NamedPolicy;
import io.slackwater.tape.Layout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Every policy in one pass, from each event's needed lag. It starts no Flink, and serves one
 * command.
 */
public final class SweepEngine implements Engine {
  /** What a frontier depends on. */
  private record ClockSettings(
      Clock clock, Partitioning partitioning, @Nullable AutoLag auto, Duration leastTuned) {
    static ClockSettings of(Policy policy) {
      return new ClockSettings(
          policy.clock(),
          policy.partitioning(),
          policy.auto(),
          policy.auto() == null ? Duration.ZERO : policy.lag());
    }
  }

  /** What a trace depends on. */
  private record Run(TapeDriver tape, Experiment experiment) {}

  private final Map<Run, TraceGroup> waiting = new HashMap<>();

  @Override
  public String name() {
    return "sweep";
  }

  @Override
  public Optional<String> refusal(Experiment experiment) {
    return experiment.windows().merges()
        ? Optional.of(
            "The sweep cannot replay sessions: which sessions merge depends on the lag, so no one needed lag decides an event's fate. Use --engine flink.")
        : Optional.empty();
  }

  @Override
  public boolean knowsNeededLags() {
    return true;
  }

  @Override
  public CompletableFuture<List<Outcome>> compare(TapeDriver tape, Experiment experiment) {
    // An event that is too early for the rules is named by its line.
    EventDetail detail =
        experiment.totalsOnly()
                && experiment.basis().each() == null
                && experiment.rules().earliestStartMillis() == Long.MIN_VALUE
            ? EventDetail.TIMES
            : EventDetail.KEYS;
    var sweeps = new HashMap<ClockSettings, CompletableFuture<Function<NamedPolicy, Outcome>>>();
    experiment.policies().stream()
        .map(NamedPolicy::policy)
        .collect(Collectors.groupingBy(ClockSettings::of))
        .forEach(
            (clock, own) ->
                sweeps.put(
                    clock, tape.observe(detail, layout -> new Sweep(experiment, own, layout))));
    Function<NamedPolicy, Outcome> outcome =
        named -> requireNonNull(sweeps.get(ClockSettings.of(named.policy()))).join().apply(named);
    return CompletableFuture.allOf(sweeps.values().toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> experiment.policies().stream().map(outcome).toList());
  }

  @Override
  public CompletableFuture<Playback> replay(TapeDriver tape, Experiment experiment) {
    return tape.observe(
        EventDetail.ALL,
        layout -> {
          var results = new ArrayList<Publication>();
          var late = new ArrayList<LateEvent>();
          var ledger =
              new TraceLedger(experiment.policy(), layout, Event::key, results::add, late::add);
          return SweepTrace.of(
              experiment,
              layout,
              ledger,
              end ->
                  new Playback(
                      end.lagMillis(),
                      ledger.totals(),
                      end.watermark(),
                      results,
                      late,
                      ledger.open()));
        });
  }

  @Override
  public Tracer tracer(TapeDriver tape, Experiment experiment) {
    return new Tracer() {
      @Override
      public <T extends Trace> CompletableFuture<Traced<T>> trace(Function<Layout, T> traces) {
        return new TraceGroup(tape, experiment, () -> {}).join(traces);
      }

      @Override
      public <T extends Trace> CompletableFuture<Traced<T>> traceWithOthers(
          Function<Layout, T> traces) {
        var run =
            new Run(
                tape, experiment.withBasis(Basis.COUNT).withPolicies(List.of(experiment.policy())));
        return waiting
            .computeIfAbsent(
                run, unused -> new TraceGroup(tape, experiment, () -> waiting.remove(run)))
            .join(traces);
      }
    };
  }
}
