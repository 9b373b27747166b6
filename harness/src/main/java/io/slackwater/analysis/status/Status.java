package io.slackwater.analysis.status;

import io.slackwater.analysis.Conclusion;
import io.slackwater.analysis.tuning.LagCurve;
import io.slackwater.policy.Share;
import io.slackwater.profile.LagProfile.Counts;
import io.slackwater.profile.LagProfile.LateSource;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code status} found in a job's profiles.
 *
 * @param window null if there is no profile
 * @param lagMs the job's newest; null for one that tunes itself, or with no profile
 * @param recommended null with no events
 */
public record Status(
    String schema,
    Conclusion conclusion,
    @Nullable String job,
    @Nullable String window,
    @Nullable Long lagMs,
    Share target,
    boolean targetMet,
    boolean silent,
    @Nullable Instant newestProfile,
    @Nullable Long newestProfileAgeMs,
    Counts totals,
    @Nullable Recommended recommended,
    List<LagCurve.Point> candidates,
    List<LagCurve.Point> curve,
    List<Period> periods,
    List<LateSource> sources,
    List<StaleFeed> staleFeeds,
    List<String> warnings) {

  /** The least fixed lag that meets the target, rounded up by at most 1%. */
  public record Recommended(long lagMs) {}

  /**
   * The profiles that were published from {@code start} until {@code end}.
   *
   * @param neededLagMs the least that would have met the target in it; null with no events
   */
  public record Period(
      Instant start, Instant end, Counts totals, boolean targetMet, @Nullable Long neededLagMs) {}

  /** As the job last reported it. */
  public record StaleFeed(String name, @Nullable Long ageMs) {}
}
