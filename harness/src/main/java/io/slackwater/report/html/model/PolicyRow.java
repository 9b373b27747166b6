package io.slackwater.report.html.model;

import io.slackwater.analysis.Waits;
import io.slackwater.analysis.compare.Diff;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Fates;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A policy's totals.
 *
 * @param change its counts minus the baseline's
 * @param onCurve whether it shares the baseline's frontier, and so its curve
 */
record PolicyRow(
    String name,
    List<String> roles,
    long lagMs,
    long allowedLatenessMs,
    Fates totals,
    Diff.Change change,
    @Nullable Waits waits,
    boolean stalled,
    boolean onCurve) {

  static PolicyRow of(ListedPolicy contender, ListedPolicy baseline) {
    Policy policy = contender.policy();

    return new PolicyRow(
        contender.name(),
        contender.roles(),
        policy.lag().toMillis(),
        policy.allowedLateness().toMillis(),
        contender.totals(),
        Diff.Change.between(baseline.totals(), contender.totals()),
        contender.entry().waits(),
        contender.stalled(),
        policy.clock() == baseline.policy().clock()
            && policy.partitioning().equals(baseline.policy().partitioning()));
  }
}
