package io.slackwater.engine.sweep;

import static java.util.Objects.requireNonNull;

import io.slackwater.event.Event;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Survey;
import io.slackwater.replay.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Traces one policy over windows with fixed bounds. */
public final class SweepTrace implements NeededLagCalculator.Sink {
  private final Policy policy;
  private final String lane;
  private final Survey survey;
  private final Trace trace;
  private final long lagMillis;
  private final long takenMillis;
  private final long revisableMillis;
  private List<Trace.Placement> placements = new ArrayList<>(1);

  private SweepTrace(Policy policy, String lane, Survey survey, Trace trace) {
    this.policy = policy;
    this.lane = lane;
    this.survey = survey;
    this.trace = trace;
    this.lagMillis = policy.lag().toMillis();
    this.takenMillis = lagMillis + policy.allowedLateness().toMillis();
    this.revisableMillis = lagMillis + policy.revisableFor().toMillis();
  }

  /** Runs the experiment's first policy. */
  public static Trace.End run(Survey survey, Experiment experiment, Trace trace) {
    Policy policy = experiment.policy();
    Tasks<SweepTrace> lanes =
        Tasks.run(survey, experiment, lane -> new SweepTrace(policy, lane, survey, trace));
    Frontier slowest =
        lanes.all().stream()
            .map(NeededLagCalculator::frontier)
            .min(Comparator.comparingLong(Frontier::millis))
            .orElseThrow();
    return new Trace.End(lanes.watermark(policy.lag()), slowest.holder());
  }

  @Override
  public void met(Event event, long startMillis, long endMillis, long neededLagMillis) {
    Trace.Fate fate =
        neededLagMillis <= lagMillis
            ? Trace.Fate.ACCEPTED
            : neededLagMillis <= takenMillis ? Trace.Fate.CORRECTED : Trace.Fate.LATE;
    placements.add(
        new Trace.Placement(
            startMillis,
            endMillis,
            neededLagMillis,
            fate,
            fate == Trace.Fate.LATE && neededLagMillis <= revisableMillis));
  }

  @Override
  public void placed(Event event, Frontier frontier) {
    trace.met(
        new Trace.Step(
            event,
            lane,
            survey.arrivalClockMillis(),
            frontier.watermark(policy.lag()),
            frontier.mover(),
            placements));
    placements = new ArrayList<>(1);
  }

  @Override
  public void rose(Frontier frontier, long reachMillis, long nowMillis) {
    trace.rose(
        new Trace.Rise(
            lane,
            nowMillis,
            requireNonNull(frontier.watermark(policy.lag())),
            reachMillis - lagMillis,
            frontier.mover()));
  }
}
