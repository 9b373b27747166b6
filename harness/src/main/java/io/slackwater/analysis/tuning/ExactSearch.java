package io.slackwater.analysis.tuning;

import io.slackwater.analysis.Share;
import io.slackwater.engine.sweep.Frontier;
import io.slackwater.engine.sweep.NeededLagCalculator;
import io.slackwater.engine.sweep.SweepEngine;
import io.slackwater.engine.sweep.Tasks;
import io.slackwater.event.Event;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.Survey;
import io.slackwater.replay.Surveyed;
import io.slackwater.tape.Tape;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Reads the answer off the sweep's curve. */
final class ExactSearch implements Search {
  private static final int MOST_POINTS = 1_000;
  private static final Share CHOSEN_ON = Share.parse("70%");

  private final Tape tape;
  private final Experiment experiment;
  private final Goal goal;
  private final Measured measured;

  private record Measured(LagCurve curve, long percentileRule, long events) {}

  ExactSearch(Tape tape, Experiment experiment, Goal goal) {
    this.tape = tape;
    this.experiment = experiment;
    this.goal = goal;
    this.measured =
        Survey.play(tape, Tape.Ids.SKIP, experiment, survey -> measure(survey, experiment, goal))
            .value();
  }

  @Override
  public long leastLag(Share share) {
    return measured.curve().leastLagFor(share);
  }

  @Override
  public long leastLateness(long lagMillis, Share share) {
    return Math.max(0, leastLag(share) - lagMillis);
  }

  @Override
  public long percentileRule() {
    return measured.percentileRule();
  }

  @Override
  public List<Long> landmarks() {
    return Stream.of("90%", "99%", "99.9%", "100%").map(Share::parse).map(this::leastLag).toList();
  }

  @Override
  public List<LagCurve.Point> curve(Collection<Long> kept) {
    return measured.curve().points(MOST_POINTS, kept);
  }

  @Override
  public Long precisionMillis(long lagMillis) {
    return measured.curve().roundingMillisAt(lagMillis);
  }

  @Override
  public Trial tryOut(List<Policy> candidates) {
    Surveyed<List<Outcome>> run =
        new SweepEngine().compare(tape, experiment.withPolicies(candidates));
    return Survey.play(
            tape, Tape.Ids.SKIP, experiment, survey -> secondLook(survey, run, candidates))
        .value();
  }

  private static Measured measure(Survey survey, Experiment experiment, Goal goal) {
    var needed = new LagHistogram();
    var disorder = new DisorderHistogram();
    NeededLagCalculator.Sink sink =
        new NeededLagCalculator.Sink() {
          @Override
          public void met(Event event, long startMillis, long endMillis, long neededLagMillis) {
            needed.add(neededLagMillis);
          }

          @Override
          public void placed(Event event, Frontier frontier) {
            disorder.observe(event);
          }
        };
    Tasks.run(survey, experiment, lane -> sink);
    return new Measured(
        needed.curve(), disorder.percentileMillis(goal.target()), survey.eventsPlayed());
  }

  /** What needs the tape's length or the candidates, and so could not be had in the first pass. */
  private Trial secondLook(Survey survey, Surveyed<List<Outcome>> run, List<Policy> candidates) {
    long split = CHOSEN_ON.mostOf(measured.events());
    var early = new LagHistogram();
    var rest = new LagHistogram();
    var open = new OpenWindows(candidates);
    Tasks.run(
        survey,
        experiment,
        lane -> {
          OpenWindows.OfLane windows = open.newLane();
          return new NeededLagCalculator.Sink() {
            @Override
            public void met(Event event, long startMillis, long endMillis, long neededLagMillis) {
              (survey.eventsPlayed() <= split ? early : rest).add(neededLagMillis);
              windows.met(endMillis, neededLagMillis);
            }

            @Override
            public void rose(Frontier frontier, long reachMillis, long nowMillis) {
              windows.reach(reachMillis);
            }
          };
        });
    return new Trial(run, open.peaks(), split == 0 ? null : holdout(early.curve(), rest.curve()));
  }

  private Tuning.Holdout holdout(LagCurve early, LagCurve rest) {
    long lag = early.leastLagFor(goal.target());
    long accepted = rest.acceptedAt(lag);
    return new Tuning.Holdout(
        lag, rest.received(), accepted, accepted >= goal.target().leastOf(rest.received()));
  }
}
