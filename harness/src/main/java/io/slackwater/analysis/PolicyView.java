package io.slackwater.analysis;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.slackwater.policy.AutoLag;
import io.slackwater.policy.Clock;
import io.slackwater.policy.OnLate;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.policy.Share;
import io.slackwater.scenario.NamedPolicy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A policy as documents show it.
 *
 * @param lagMs with {@code auto}, the mean
 */
public record PolicyView(
    String name,
    Clock clock,
    long lagMs,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Auto auto,
    long allowedLatenessMs,
    OnLate onLate,
    long backfillForMs,
    Partitioning.Scope watermarkScope,
    int partitionCount,
    @Nullable Long idleTimeoutMs,
    @Nullable Long maxAheadMs,
    long watermarkIntervalMs) {
  /** The bounds of a lag that tunes itself. */
  public record Auto(Share target, long minLagMs, long maxLagMs) {
    public static @Nullable Auto of(Policy policy) {
      AutoLag auto = policy.auto();
      return auto == null
          ? null
          : new Auto(auto.target(), policy.lag().toMillis(), auto.maxLag().toMillis());
    }
  }

  public static PolicyView of(NamedPolicy named, long lagMillis) {
    Policy policy = named.policy();
    Partitioning partitioning = policy.partitioning();
    return new PolicyView(
        named.name(),
        policy.clock(),
        lagMillis,
        Auto.of(policy),
        policy.allowedLateness().toMillis(),
        policy.onLate(),
        policy.backfillFor().toMillis(),
        partitioning.scope(),
        partitioning.count(),
        millisOrNull(partitioning.idleTimeout()),
        millisOrNull(partitioning.maxAhead()),
        partitioning.interval().toMillis());
  }

  private static @Nullable Long millisOrNull(@Nullable Duration duration) {
    return duration == null ? null : duration.toMillis();
  }
}
