package io.slackwater.scenario;

import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.time.Durations;
import java.util.function.UnaryOperator;

/** A policy, and what reports call it. */
public record NamedPolicy(String name, Policy policy) {
  /** Named after its waits: {@code lag 18s} or {@code lag 18s + 12s}. */
  public static NamedPolicy of(Policy policy) {
    String lateness =
        policy.allowedLateness().isZero() ? "" : " + " + Durations.format(policy.allowedLateness());
    return new NamedPolicy("lag " + policy.lagSetting() + lateness, policy);
  }

  /** Under the same name, with its partitioning changed. */
  public NamedPolicy with(UnaryOperator<Partitioning> change) {
    return new NamedPolicy(name, policy.withPartitioning(change.apply(policy.partitioning())));
  }
}
