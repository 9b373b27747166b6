package io.slackwater.analysis.tuning;

import io.slackwater.policy.Policy;
import io.slackwater.policy.Share;
import io.slackwater.replay.Basis;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.PartAmounts;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.Trace;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the answer off the sweep's curve. */
final class ExactSearch implements Search {
  private static final int MOST_POINTS = 1_000;
  private static final Share CHOSEN_ON = Share.parse("70%");

  private final Engine engine;
  private final TapeDriver tape;
  private final Experiment experiment;
  private final Goal goal;
  private final LagCurve curve;

  /** Null where the curve, which counts events, is all that it takes. */
  private final @Nullable Needs needs;

  private final long percentileRule;

  private ExactSearch(
      Engine engine,
      TapeDriver tape,
      Experiment experiment,
      Goal goal,
      LagCurve curve,
      @Nullable Needs needs,
      long percentileRule) {
    this.engine = engine;
    this.tape = tape;
    this.experiment = experiment;
    this.goal = goal;
    this.curve = curve;
    this.needs = needs;
    this.percentileRule = percentileRule;
  }

  /** Runs one pass. */
  static ExactSearch measure(Engine engine, TapeDriver tape, Experiment experiment, Goal goal) {
    CompletableFuture<Long> disorder = DisorderHistogram.percentile(tape, goal.target());
    var weighed =
        goal.basis().equals(Basis.COUNT)
            ? null
            : engine.tracer(tape, experiment).trace(layout -> new Needs(goal.basis()));
    LagCurve curve = tape.await(LagCurve.measure(engine.tracer(tape, experiment)));
    return new ExactSearch(
        engine,
        tape,
        experiment,
        goal,
        curve,
        weighed == null ? null : weighed.join().trace(),
        disorder.join());
  }

  @Override
  public long leastLag(Share share) {
    return needs == null ? curve.leastLagFor(share) : needs.toAccept(share).level();
  }

  @Override
  public PartAmounts.@Nullable Need decider() {
    return needs == null || goal.basis().each() == null ? null : needs.toAccept(goal.target());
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
    return needs == null ? curve.roundingMillisAt(lagMillis) : needs.roundingMillisAt(lagMillis);
  }

  @Override
  public Trial tryOut(List<Policy> candidates) {
    long split = CHOSEN_ON.mostOf(tape.summary().eventsPlayed());
    var traced =
        engine
            .tracer(tape, experiment)
            .traceWithOthers(layout -> new TrialTrace(split, candidates));
    var weighed =
        needs == null
            ? null
            : engine
                .tracer(tape, experiment)
                .trace(
                    layout ->
                        new Halves<>(split, new Needs(goal.basis()), new Needs(goal.basis())));
    List<Outcome> outcomes = tape.await(engine.compare(tape, experiment.withPolicies(candidates)));
    TrialTrace look = tape.await(traced).trace();
    return new Trial(
        outcomes,
        look.open().peaks(),
        split == 0
            ? null
            : holdout(look.counts(), weighed == null ? null : tape.await(weighed).trace()));
  }

  /** What needs the tape's length or the candidates, and so could not be had in the first pass. */
  private record TrialTrace(Halves<LagHistogram> counts, OpenWindows open) implements Trace {
    TrialTrace(long split, List<Policy> candidates) {
      this(
          new Halves<>(split, new LagHistogram(), new LagHistogram()), new OpenWindows(candidates));
    }

    @Override
    public void met(Step step) {
      counts.met(step);
      open.met(step);
    }

    @Override
    public void rose(Rise rise) {
      open.rose(rise);
    }
  }

  private record Halves<T extends Trace>(long split, T early, T rest) implements Trace {
    @Override
    public void met(Step step) {
      (step.event().position() < split ? early : rest).met(step);
    }
  }

  private Tuning.Holdout holdout(Halves<LagHistogram> counts, @Nullable Halves<Needs> weighed) {
    Share target = goal.target();
    LagCurve rest = counts.rest().curve();
    long lag =
        weighed == null
            ? counts.early().curve().leastLagFor(target)
            : weighed.early().toAccept(target).level();
    long restNeeds =
        weighed == null ? rest.leastLagFor(target) : weighed.rest().toAccept(target).level();
    long longest = Math.max(restNeeds, leastLag(target));
    return new Tuning.Holdout(
        lag,
        rest.received(),
        rest.acceptedAt(lag),
        restNeeds <= lag,
        restNeeds <= lag ? null : Long.valueOf(RoundFigures.withMargin(longest)),
        goal,
        weighed == null ? null : weighed.rest().worstAt(lag).orElse(null));
  }
}
