package io.slackwater.analysis.tuning;

import io.slackwater.analysis.Share;
import io.slackwater.time.Durations;
import org.jspecify.annotations.Nullable;

/**
 * What a tuning must reach.
 *
 * @param target the share to accept
 * @param finalTarget the share to accept or correct
 * @param maxWaitMs the longest lag allowed
 */
public record Goal(Share target, @Nullable Share finalTarget, @Nullable Long maxWaitMs) {
  long longestLagMillis() {
    return maxWaitMs == null ? Durations.LONGEST.toMillis() : maxWaitMs;
  }
}
