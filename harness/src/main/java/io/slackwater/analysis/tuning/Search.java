package io.slackwater.analysis.tuning;

import io.slackwater.policy.Policy;
import io.slackwater.policy.Share;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.PartAmounts;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the waits that reach a goal on one tape. */
sealed interface Search permits ExactSearch, SessionSearch {
  /** The least lag that accepts this share, by the goal's basis. */
  long leastLag(Share share);

  /** The least allowed lateness that, with this lag, accepts or corrects this share. */
  long leastLateness(long lagMillis, Share share);

  /**
   * The part of the stream that needs the longest wait for the target; null if there is only one.
   */
  PartAmounts.@Nullable Need decider();

  /** What the percentile rule would choose for the goal's target. */
  long percentileRule();

  /** Lags worth showing beside the answer. */
  List<Long> landmarks();

  /** The curve, with these lags among its points. */
  List<LagCurve.Point> curve(Collection<Long> kept);

  /** Null where only some lags were tried. */
  default @Nullable LagCurve exactCurve() {
    return null;
  }

  /** Replays the candidates. */
  Trial tryOut(List<Policy> candidates);

  /** By how much an answer of this size may be above the true least; null if that is not known. */
  @Nullable Long precisionMillis(long lagMillis);

  /** Each candidate's outcome and its peak of open windows, and how the choice holds up. */
  record Trial(List<Outcome> outcomes, List<Long> peaks, Tuning.@Nullable Holdout holdout) {}
}
