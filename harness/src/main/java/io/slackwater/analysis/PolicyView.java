package io.slackwater.analysis;

import io.slackwater.policy.Clock;
import io.slackwater.policy.OnLate;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.scenario.NamedPolicy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A policy as documents show it. */
public record PolicyView(
    String name,
    Clock clock,
    long lagMs,
    long allowedLatenessMs,
    OnLate onLate,
    long backfillForMs,
    Partitioning.Scope watermarkScope,
    int partitionCount,
    @Nullable Long idleTimeoutMs,
    @Nullable Long maxAheadMs,
    long watermarkIntervalMs) {
  public static PolicyView of(NamedPolicy named) {
    Policy policy = named.policy();
    Partitioning partitioning = policy.partitioning();
    return new PolicyView(
        named.name(),
        policy.clock(),
        policy.lag().toMillis(),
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
