package io.slackwater.analysis.tuning;

import io.slackwater.policy.AutoLag;
import io.slackwater.policy.Clock;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Fates;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.Rules;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.util.Optional;

/** Whether a lag that tunes itself would beat the best fixed one on this tape. */
public record AutoVerdict(boolean better, String text) {
  private static final long LEAST_MAX_LAG_MILLIS = 60_000;
  private static final int HEADROOM = 10;

  /** A smaller gain is not worth a lag that cannot be foreseen. */
  private static final double CLEARLY_LESS = 0.9;

  /** The policy to try, where there can be one. It knows no values, keys or sources. */
  static Optional<Policy> policy(Experiment experiment, Goal goal, long neededLagMillis) {
    if (experiment.rules() != Rules.FLINK
        || experiment.policy().clock() != Clock.EVENT
        || experiment.windows().regular().isEmpty()
        || !AutoLag.canAimFor(goal.target())
        || goal.basis().byValue()
        || goal.basis().each() != null) {
      return Optional.empty();
    }
    long roomy = RoundFigures.atOrAbove(Math.max(LEAST_MAX_LAG_MILLIS, HEADROOM * neededLagMillis));
    Duration maxLag = Duration.ofMillis(Math.min(roomy, goal.longestLagMillis()));
    return Optional.of(
        experiment.policy().withLag(Duration.ZERO).withAuto(new AutoLag(goal.target(), maxLag)));
  }

  static AutoVerdict of(Outcome auto, Goal goal, long neededLagMillis) {
    Fates totals = auto.totals();
    if (totals.accepted() < goal.target().leastOf(totals.received())) {
      return new AutoVerdict(
          false,
          "%s --lag auto misses the target, and accepts %s."
              .formatted(
                  neededLagMillis > goal.longestLagMillis()
                      ? "Within that wait,"
                      : "A fixed lag is better on this tape:",
                  goal.target().percentOf(totals.accepted(), totals.received())));
    }
    boolean better = (double) auto.lagMillis() < CLEARLY_LESS * (double) neededLagMillis;
    String lags =
        "--lag auto meets the target with a mean lag of %s, against a fixed %s."
            .formatted(Durations.format(auto.lagMillis()), Durations.format(neededLagMillis));
    return new AutoVerdict(
        better,
        better
            ? "A lag that tunes itself is better on this tape: " + lags
            : "A fixed lag is better on this tape: " + lags + " It pays only if delays change.");
  }
}
