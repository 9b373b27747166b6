package io.slackwater.analysis.tuning;

import io.slackwater.policy.Policy;
import io.slackwater.policy.Share;
import io.slackwater.replay.Basis;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.PartAmounts;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.TapeSummary;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * Closes in on an answer with Flink jobs. With sessions a longer lag does not always accept more,
 * so the answer is only the best that was tried.
 */
final class SessionSearch implements Search {
  private static final int TRIES_PER_JOB = 15;
  private static final int NARROWING_JOBS = 3;
  private static final int LADDER_FACTOR = 4;

  private final TapeDriver tape;
  private final Experiment experiment;
  private final Engine engine;
  private final long percentileRule;
  private final long spanMillis;
  private final Basis basis;
  private final NavigableMap<Long, Long> acceptedByLag = new TreeMap<>();
  private PartAmounts.@Nullable Need decider;

  SessionSearch(Engine engine, TapeDriver tape, Experiment experiment, Goal goal) {
    this.engine = engine;
    this.tape = tape;
    this.experiment = experiment;
    this.basis = goal.basis();
    this.percentileRule = tape.await(DisorderHistogram.percentile(tape, goal.target()));
    TapeSummary summary = tape.summary();
    Instant last = ObjectUtils.max(summary.lastEventTime(), summary.lastArrival());
    this.spanMillis = Duration.between(summary.firstEventTime(), last).toMillis();
  }

  @Override
  public long leastLag(Share share) {
    return least(millis -> experiment.policy().withLag(Duration.ofMillis(millis)), share);
  }

  @Override
  public PartAmounts.@Nullable Need decider() {
    return decider;
  }

  @Override
  public long leastLateness(long lagMillis, Share share) {
    Policy base = experiment.policy().withLag(Duration.ofMillis(lagMillis));
    return least(millis -> base.withAllowedLateness(Duration.ofMillis(millis)), share);
  }

  @Override
  public long percentileRule() {
    return percentileRule;
  }

  @Override
  public List<Long> landmarks() {
    return List.of();
  }

  @Override
  public List<LagCurve.Point> curve(Collection<Long> kept) {
    var points = new ArrayList<LagCurve.Point>();
    acceptedByLag.forEach(
        (lag, accepted) -> {
          if (points.isEmpty() || points.get(points.size() - 1).accepted() != accepted) {
            points.add(new LagCurve.Point(lag, accepted));
          }
        });
    return points;
  }

  @Override
  public @Nullable Long precisionMillis(long lagMillis) {
    return null;
  }

  @Override
  public Trial tryOut(List<Policy> candidates) {
    List<Outcome> outcomes = tape.await(engine.compare(tape, experiment.withPolicies(candidates)));
    return new Trial(outcomes, outcomes.stream().map(OpenWindows::peakOfSessions).toList(), null);
  }

  /** Climbs a ladder to the first wait that is enough, then narrows the last step. */
  private long least(LongFunction<Policy> policyOf, Share kept) {
    long[] tries =
        LongStream.concat(
                LongStream.of(0),
                LongStream.iterate(
                    1, wait -> wait / LADDER_FACTOR <= spanMillis, wait -> wait * LADDER_FACTOR))
            .map(wait -> Math.min(wait, Durations.LONGEST.toMillis()))
            .toArray();
    long tooShort = -1;
    long best = Durations.LONGEST.toMillis();
    for (int job = 0; job <= NARROWING_JOBS && tries.length > 0; job++) {
      List<Outcome> outcomes = run(Arrays.stream(tries).mapToObj(policyOf).toList());
      for (int i = 0; i < tries.length && tries[i] < best; i++) {
        Outcome outcome = outcomes.get(i);
        if (outcome.losesMoreThan(kept.complement(), basis)) {
          tooShort = tries[i];
          noteWorst(outcome);
        } else {
          best = tries[i];
        }
      }
      tries = between(tooShort, best);
    }
    return best;
  }

  // The last lag that is too short shows who needs more.
  private void noteWorst(Outcome outcome) {
    long lagMillis = outcome.policy().lag().toMillis();
    if (!outcome.each().isEmpty()
        && outcome.policy().allowedLateness().isZero()
        && (decider == null || lagMillis >= decider.level())) {
      PartAmounts.Part worst = outcome.each().get(0);
      decider = new PartAmounts.Need(lagMillis + 1, worst.name(), worst.events());
    }
  }

  private List<Outcome> run(List<Policy> policies) {
    List<Outcome> outcomes =
        tape.await(engine.compare(tape, experiment.withPolicies(policies).withTotalsOnly(true)));
    for (Outcome outcome : outcomes) {
      if (outcome.policy().allowedLateness().isZero()) {
        acceptedByLag.put(outcome.policy().lag().toMillis(), outcome.totals().accepted());
      }
    }
    return outcomes;
  }

  private static long[] between(long low, long high) {
    return LongStream.rangeClosed(1, TRIES_PER_JOB)
        .map(i -> low + i * (high - low) / (TRIES_PER_JOB + 1))
        .filter(wait -> wait > low)
        .distinct()
        .toArray();
  }
}
