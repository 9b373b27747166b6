package io.slackwater.analysis.status;

import io.slackwater.analysis.tuning.LagCurve;
import io.slackwater.policy.Share;
import io.slackwater.profile.LagProfile;
import io.slackwater.profile.NeededLags;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

  /** From no lag to one that accepts all; empty with no events. */
  List<LagCurve.Point> curve() {
    var curve = new ArrayList<LagCurve.Point>();
    long accepted = 0;
    for (LagProfile.Bucket bucket : neededLags.buckets()) {
      if (curve.isEmpty() && bucket.lagMs() > 0) {
        curve.add(new LagCurve.Point(0, 0));
      }
      accepted += bucket.count();
      curve.add(new LagCurve.Point(bucket.lagMs(), accepted));
    }
    return curve;
  }

  @Nullable Long leastLagFor(Share target) {
    long wanted = target.leastOf(totals.received());
    return curve().stream()
        .filter(point -> point.accepted() >= wanted)
        .map(LagCurve.Point::lagMs)
        .findFirst()
        .orElse(null);
  }
}
