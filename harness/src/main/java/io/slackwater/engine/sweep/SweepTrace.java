package io.slackwater.engine.sweep;

import static java.util.Objects.requireNonNull;

import io.slackwater.event.Event;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Observer;
import io.slackwater.replay.Trace;
import io.slackwater.tape.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Traces one policy over windows with fixed bounds. */
final class SweepTrace implements NeededLagCalculator.Sink {
  private final Policy policy;
  private final String task;
  private final Trace trace;
  private final long lagMillis;
  private final long takenMillis;
  private final long revisableMillis;
  private final List<Trace.Placement> placements = new ArrayList<>();

  /** Most events fare just as the one before did, and share its list. */
  private List<Trace.Placement> latest = List.of();

  private int met;

  private SweepTrace(Policy policy, String task, Trace trace) {
    this.policy = policy;
    this.task = task;
    this.trace = trace;
    this.lagMillis = policy.lag().toMillis();
    this.takenMillis = lagMillis + policy.allowedLateness().toMillis();
    this.revisableMillis = lagMillis + policy.revisableFor().toMillis();
  }

  /** Runs the experiment's first policy. */
  static <R> Observer<R> of(
      Experiment experiment, Layout layout, Trace trace, Function<Trace.End, R> result) {
    Policy policy = experiment.policy();
    Policy fixed = NeededLagCalculator.fixedPartOf(policy);
    var tasks = new Tasks<>(experiment, policy, layout, task -> new SweepTrace(fixed, task, trace));
    return Observer.ofBatches(
        true,
        tasks::feed,
        () -> {
          tasks.runToSnapshot();
          Frontier slowest =
              tasks.all().stream()
                  .map(NeededLagCalculator::frontier)
                  .min(Comparator.comparingLong(Frontier::millis))
                  .orElseThrow();
          return result.apply(
              new Trace.End(
                  tasks.lagMillis(policy), tasks.watermark(fixed.lag()), slowest.holder()));
        });
  }

  @Override
  public void met(
      Event event, long startMillis, long endMillis, long neededLagMillis, long tunedMillis) {
    long beyondMillis = neededLagMillis - tunedMillis;
    Trace.Fate fate =
        beyondMillis <= lagMillis
            ? Trace.Fate.ACCEPTED
            : beyondMillis <= takenMillis ? Trace.Fate.CORRECTED : Trace.Fate.LATE;
    boolean backfilled = fate == Trace.Fate.LATE && beyondMillis <= revisableMillis;
    if (met < placements.size()) {
      Trace.Placement before = placements.get(met);
      if (before.startMillis() == startMillis
          && before.neededLagMillis() == neededLagMillis
          && before.fate() == fate
          && before.backfilled() == backfilled) {
        met++;
        return;
      }
      placements.subList(met, placements.size()).clear();
    }
    met++;
    latest = List.of();
    placements.add(new Trace.Placement(startMillis, endMillis, neededLagMillis, fate, backfilled));
  }

  @Override
  public void placed(Event event, Frontier frontier, long tunedMillis, long nowMillis) {
    if (latest.size() != met) {
      latest = List.copyOf(placements.subList(0, met));
    }
    trace.met(
        new Trace.Step(
            event,
            task,
            nowMillis,
            frontier.millis() + tunedMillis,
            lagMillis + tunedMillis,
            frontier.mover(),
            latest));
    met = 0;
  }

  @Override
  public void rose(Frontier frontier, long reachMillis, long nowMillis) {
    trace.rose(
        new Trace.Rise(
            task,
            nowMillis,
            requireNonNull(frontier.watermark(policy.lag())),
            reachMillis - lagMillis,
            frontier.mover()));
  }
}
