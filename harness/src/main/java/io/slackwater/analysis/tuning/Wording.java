package io.slackwater.analysis.tuning;

import io.slackwater.analysis.Conclusion;
import io.slackwater.analysis.Share;
import io.slackwater.analysis.compare.ComparisonWording;
import io.slackwater.message.Words;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Fates;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.WindowStatus;
import io.slackwater.time.Durations;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts a tuning's answer, and the doubts about it, into words.
 *
 * @param answer the least waits that reach the goal, or else the longest allowed
 */
record Wording(Experiment experiment, Goal goal, Outcome answer, @Nullable Long precisionMillis) {
  private static final int FEWEST_CLOSED_WINDOWS = 10;

  /** With no miss in n events, the miss rate is below 3/n at 95% confidence. */
  private static final BigDecimal RULE_OF_THREE = BigDecimal.valueOf(3);

  Conclusion reached(Policy rounded) {
    Policy least = answer.policy();
    String use = "Use a lag of " + waits(rounded) + ".";
    String reach =
        goal.finalTarget() == null
            ? "accepts " + goal.target()
            : "accepts " + goal.target() + " and ends " + goal.finalTarget() + " complete";
    String which = precisionMillis == null ? "the least tried that " : "the least that ";
    return Conclusion.of(
        use,
        least.equals(rounded)
            ? "That is %s%s.".formatted(which, reach)
            : "It rounds up %s, %s%s.".formatted(waits(least), which, reach));
  }

  Conclusion outOfReach(long neededLagMillis) {
    Fates totals = answer.totals();
    return Conclusion.of(
        "%s is out of reach within %s, which accepts %s of %s."
            .formatted(
                goal.target(),
                Durations.format(answer.policy().lag()),
                Words.number(totals.accepted()),
                Words.count(totals.received(), ComparisonWording.unitOf(experiment.windows()))),
        "It needs a lag of " + Durations.format(neededLagMillis) + ".");
  }

  List<String> doubts() {
    var doubts = new ArrayList<String>();
    Share strictest =
        goal.finalTarget() != null
                && goal.finalTarget().fraction().compareTo(goal.target().fraction()) > 0
            ? goal.finalTarget()
            : goal.target();
    BigDecimal missed = BigDecimal.ONE.subtract(strictest.fraction());
    long received = answer.totals().received();
    if (missed.signum() == 0) {
      doubts.add(
          "No tape is long enough to support 100%: the next event may come later than any on this one.");
    } else if (missed.multiply(BigDecimal.valueOf(received)).compareTo(RULE_OF_THREE) < 0) {
      long enough = RULE_OF_THREE.divide(missed, 0, RoundingMode.CEILING).longValueExact();
      doubts.add(
          "The tape is too short to support %s: it has %s, and that takes at least %s."
              .formatted(
                  strictest,
                  Words.count(received, ComparisonWording.unitOf(experiment.windows())),
                  Words.number(enough)));
    }
    long closed =
        answer.windows().stream().filter(window -> window.status() != WindowStatus.OPEN).count();
    if (closed < FEWEST_CLOSED_WINDOWS) {
      doubts.add(
          "The tape closes %s, and events are lost only after a closing. Record a longer one."
              .formatted(Words.count(closed, "window")));
    }
    if (precisionMillis == null) {
      doubts.add(
          "Sessions merge differently under each lag, so this is the best that was tried on Flink, not a proven least.");
    } else if (precisionMillis > 0) {
      doubts.add(
          "To fit in memory, needed lags of this size were rounded up by at most "
              + Durations.format(precisionMillis)
              + ".");
    }
    return doubts;
  }

  private static String waits(Policy policy) {
    String lateness =
        policy.allowedLateness().isZero()
            ? ""
            : " with " + Durations.format(policy.allowedLateness()) + " of allowed lateness";
    return Durations.format(policy.lag()) + lateness;
  }
}
