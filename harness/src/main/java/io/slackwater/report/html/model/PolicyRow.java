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
  static PolicyRow of(ListedPolicy listed, ListedPolicy baseline) {
    Policy policy = listed.policy();
    return new PolicyRow(
        listed.name(),
        listed.roles(),
        listed.entry().policy().lagMs(),
        policy.allowedLateness().toMillis(),
        listed.totals(),
        Diff.Change.between(baseline.totals(), listed.totals()),
        listed.entry().waits(),
        listed.stalled(),
        policy.auto() == null
            && policy.clock() == baseline.policy().clock()
            && policy.partitioning().equals(baseline.policy().partitioning()));
  }
}
