package io.slackwater.analysis.page;

import io.slackwater.analysis.Waits;
import io.slackwater.analysis.compare.Diff;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Fates;
import io.slackwater.replay.ValueFates;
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
    boolean tunesItself,
    Fates totals,
    @Nullable ValueLost valueLost,
    Diff.Change change,
    @Nullable Waits waits,
    boolean stalled,
    boolean onCurve) {
  /** Spelled here, since a script has no exact decimals. */
  record ValueLost(String amount, String share) {}

  static PolicyRow of(ListedPolicy listed, ListedPolicy baseline) {
    Policy policy = listed.policy();
    ValueFates value = listed.entry().figures().value();
    return new PolicyRow(
        listed.name(),
        listed.roles(),
        listed.entry().policy().lagMs(),
        policy.allowedLateness().toMillis(),
        policy.auto() != null,
        listed.totals(),
        value == null ? null : new ValueLost(value.lostAmount(), value.lostShare()),
        Diff.Change.between(baseline.totals(), listed.totals()),
        listed.entry().waits(),
        listed.stalled(),
        policy.auto() == null
            && policy.clock() == baseline.policy().clock()
            && policy.partitioning().equals(baseline.policy().partitioning()));
  }
}
