package io.slackwater.analysis.status;

import io.slackwater.analysis.tuning.LagCurve;
import io.slackwater.policy.Share;
import io.slackwater.profile.LagProfile;
import io.slackwater.profile.NeededLags;
import java.util.Optional;

/** Profiles added together. */
final class ProfileSum {
  private final NeededLags neededLags = new NeededLags();
  private LagProfile.Counts totals = LagProfile.Counts.NONE;

  void add(LagProfile profile) {
    totals = totals.plus(profile.totals());
    profile.neededLags().forEach(bucket -> neededLags.add(bucket.lagMs(), bucket.count()));
  }

  LagProfile.Counts totals() {
    return totals;
  }

  boolean meets(Share target) {
    return totals.accepted() >= target.leastOf(totals.received());
  }

  /** Empty with no events. */
  Optional<LagCurve> curve() {
    return Optional.of(LagCurve.of(neededLags.buckets())).filter(curve -> curve.received() > 0);
  }
}
