package io.slackwater.scenario;

import io.slackwater.policy.Policy;
import io.slackwater.time.Durations;
import java.time.Duration;

/** A policy, and what reports call it. */
public record NamedPolicy(String name, Policy policy) {
  /** Named after its waits: {@code lag 18s} or {@code lag 18s + 12s}. */
  public static NamedPolicy of(Policy policy) {
    String lateness =
        policy.allowedLateness().isZero() ? "" : " + " + Durations.format(policy.allowedLateness());
    return new NamedPolicy("lag " + Durations.format(policy.lag()) + lateness, policy);
  }

  /** Under the same name, with watermarks that move after every event. */
  public NamedPolicy withoutTicks() {
    return new NamedPolicy(
        name, policy.withPartitioning(policy.partitioning().withInterval(Duration.ZERO)));
  }
}
