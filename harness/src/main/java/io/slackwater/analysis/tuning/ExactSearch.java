package io.slackwater.analysis.tuning;

import io.slackwater.analysis.Share;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.Trace;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Reads the answer off the sweep's curve. */
final class ExactSearch implements Search {
  private static final int MOST_POINTS = 1_000;
  private static final Share CHOSEN_ON = Share.parse("70%");

  private final Engine engine;
  private final TapeDriver tape;
  private final Experiment experiment;
  private final Goal goal;
  private final LagCurve curve;
  private final long percentileRule;

  ExactSearch(Engine engine, TapeDriver tape, Experiment experiment, Goal goal) {
    this.engine = engine;
    this.tape = tape;
    this.experiment = experiment;
    this.goal = goal;
    CompletableFuture<Long> disorder = DisorderHistogram.percentile(tape, goal.target());
    this.curve = tape.await(LagCurve.measure(engine.tracer(tape, experiment)));
    this.percentileRule = disorder.join();
  }

  @Override
  public long leastLag(Share share) {
    return curve.leastLagFor(share);
  }

  @Override
  public long leastLateness(long lagMillis, Share share) {
    return Math.max(0, leastLag(share) - lagMillis);
  }

  @Override
  public long percentileRule() {
    return percentileRule;
  }

  @Override
  public List<Long> landmarks() {
    return Stream.of("90%", "99%", "99.9%", "100%").map(Share::parse).map(this::leastLag).toList();
  }

  @Override
  public List<LagCurve.Point> curve(Collection<Long> kept) {
    return curve.points(MOST_POINTS, kept);
  }

  @Override
  public LagCurve exactCurve() {
    return curve;
  }

  @Override
  public Long precisionMillis(long lagMillis) {
    return curve.roundingMillisAt(lagMillis);
  }

  @Override
  public Trial tryOut(List<Policy> candidates) {
    long split = CHOSEN_ON.mostOf(tape.summary().eventsPlayed());
    var traced = engine.tracer(tape, experiment).trace(layout -> new SecondLook(split, candidates));
    List<Outcome> outcomes = tape.await(engine.compare(tape, experiment.withPolicies(candidates)));
    SecondLook look = tape.await(traced).trace();
    return new Trial(
        outcomes,
        look.open().peaks(),
        split == 0 ? null : holdout(look.early().curve(), look.rest().curve()));
  }

  /** What needs the tape's length or the candidates, and so could not be had in the first pass. */
  private record SecondLook(long split, LagHistogram early, LagHistogram rest, OpenWindows open)
      implements Trace {
    SecondLook(long split, List<Policy> candidates) {
      this(split, new LagHistogram(), new LagHistogram(), new OpenWindows(candidates));
    }

    @Override
    public void met(Step step) {
      (step.event().position() < split ? early : rest).met(step);
      open.met(step);
    }

    @Override
    public void rose(Rise rise) {
      open.rose(rise);
    }
  }

  private Tuning.Holdout holdout(LagCurve early, LagCurve rest) {
    long lag = early.leastLagFor(goal.target());
    long accepted = rest.acceptedAt(lag);
    return new Tuning.Holdout(
        lag, rest.received(), accepted, accepted >= goal.target().leastOf(rest.received()));
  }
}
