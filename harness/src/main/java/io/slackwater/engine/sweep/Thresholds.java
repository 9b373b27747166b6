package io.slackwater.engine.sweep;

import io.slackwater.policy.Policy;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Every needed lag at which some policy changes an event's fate. Needed lags between two of them
 * are alike to all policies, and share a bucket.
 */
final class Thresholds {
  private final long[] sorted;

  Thresholds(List<Policy> policies) {
    sorted =
        policies.stream()
            .flatMap(
                policy ->
                    Stream.of(Duration.ZERO, policy.allowedLateness(), policy.revisableFor())
                        .map(policy.lag()::plus))
            .mapToLong(Duration::toMillis)
            .distinct()
            .sorted()
            .toArray();
  }

  /** The last bucket of each fate under one policy. */
  record Bounds(int accepted, int corrected, int backfilled) {}

  int buckets() {
    return sorted.length + 1;
  }

  /** Bucket 0 is accepted by every policy. */
  int bucketOf(long neededLagMillis) {
    if (neededLagMillis <= sorted[0]) {
      return 0;
    }
    int found = Arrays.binarySearch(sorted, neededLagMillis);
    return found >= 0 ? found : -found - 1;
  }

  Bounds boundsOf(Policy policy) {
    long lag = policy.lag().toMillis();
    return new Bounds(
        bucketOf(lag),
        bucketOf(lag + policy.allowedLateness().toMillis()),
        bucketOf(lag + policy.revisableFor().toMillis()));
  }
}
