package io.slackwater.analysis.tuning;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.slackwater.policy.Policy;
import io.slackwater.policy.PolicySettings;
import io.slackwater.policy.Share;
import io.slackwater.replay.Basis;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.time.Durations;
import org.jspecify.annotations.Nullable;

/**
 * What a tuning must reach.
 *
 * @param target the share to accept
 * @param finalTarget the share to accept, correct or backfill
 * @param maxWaitMs the longest lag allowed
 * @param presentLagMillis the lag in the job file that is being tuned
 */
public record Goal(
    Share target,
    @Nullable Share finalTarget,
    @Nullable Long maxWaitMs,
    @JsonUnwrapped Basis basis,
    @JsonIgnore @Nullable Long presentLagMillis) {
  public static final Key TARGET =
      new Key(PolicySettings.TARGET.name(), "PERCENT", "The share to accept. Default: 99.9%.");
  public static final Key FINAL_TARGET =
      new Key(
          "final-target",
          "PERCENT",
          "Also find the allowed lateness with which this share ends up in the results.");

  public static Share target(Settings settings) {
    return settings.read(TARGET, Share::parse).orElse(Share.parse("99.9%"));
  }

  /** The share that has to end up in the results, at once or later. */
  public Share endTarget() {
    return finalTarget != null && finalTarget.fraction().compareTo(target.fraction()) > 0
        ? finalTarget
        : target;
  }

  /** Whether the policy waits for the present lag, and no longer. */
  public boolean isPresentLag(Policy policy) {
    return Long.valueOf(policy.lag().toMillis()).equals(presentLagMillis)
        && policy.allowedLateness().isZero();
  }

  long longestLagMillis() {
    return maxWaitMs == null ? Durations.LONGEST.toMillis() : maxWaitMs;
  }
}
