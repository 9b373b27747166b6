package io.slackwater.analysis.doctor;

import io.slackwater.policy.Clock;
import io.slackwater.policy.OnLate;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.policy.PolicySettings;
import io.slackwater.settings.Key;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/**
 * A setting that may cure a finding.
 *
 * @param hastens whether it is meant to cut a wait, and not a loss
 */
record Remedy(String setting, Policy policy, boolean hastens) {
  static Remedy idleTimeout(Policy policy, long atLeastMillis, boolean hastens) {
    Duration timeout = roundedUp(atLeastMillis);
    return new Remedy(
        flag(PolicySettings.IDLE_TIMEOUT, timeout),
        policy.withPartitioning(policy.partitioning().withIdleTimeout(timeout)),
        hastens);
  }

  static Remedy streamScope(Policy policy) {
    Partitioning old = policy.partitioning();
    var stream =
        new Partitioning(
            Partitioning.Scope.STREAM,
            old.count(),
            old.idleTimeout(),
            old.maxAhead(),
            old.interval());
    return new Remedy(
        PolicySettings.WATERMARK_SCOPE.flag() + " stream", policy.withPartitioning(stream), true);
  }

  /** A guard that stops events this far ahead; none if it cannot work, or one already does. */
  static List<Remedy> maxAhead(DelayProfile profile, long leadMillis) {
    Policy policy = profile.policy();
    if (!profile.timed() || policy.clock() != Clock.EVENT || isGuarded(policy, leadMillis)) {
      return List.of();
    }
    Duration limit = roundedUp(Math.min(policy.lag().toMillis(), leadMillis / 2));
    return List.of(
        new Remedy(
            flag(PolicySettings.MAX_AHEAD, limit),
            policy.withPartitioning(policy.partitioning().withMaxAhead(limit)),
            false));
  }

  static boolean isGuarded(Policy policy, long leadMillis) {
    Duration guard = policy.partitioning().maxAhead();
    return guard != null && guard.toMillis() < leadMillis;
  }

  static Remedy lag(Policy policy, long neededLagMillis) {
    Duration lag = roundedUp(neededLagMillis);
    return new Remedy(flag(PolicySettings.LAG, lag), policy.withLag(lag), false);
  }

  static Remedy allowedLateness(Policy policy, long neededLagMillis) {
    Duration lateness = roundedUp(neededLagMillis - policy.lag().toMillis());
    return new Remedy(
        flag(PolicySettings.ALLOWED_LATENESS, lateness),
        policy.withAllowedLateness(lateness),
        false);
  }

  static Remedy backfill(Policy policy, long neededLagMillis) {
    String setting = PolicySettings.ON_LATE.flag() + " backfill";
    Policy backfilling = policy.withOnLate(OnLate.BACKFILL);
    if (neededLagMillis <= policy.backfillFor().toMillis()) {
      return new Remedy(setting, backfilling, false);
    }
    Duration reach = roundedUp(neededLagMillis);
    return new Remedy(
        setting + " " + flag(PolicySettings.BACKFILL_FOR, reach),
        backfilling.withBackfillFor(reach),
        false);
  }

  private static String flag(Key key, Duration value) {
    return key.flag() + " " + Durations.format(value);
  }

  /** Whole seconds, or whole minutes, hours or days once there are two of them. */
  private static Duration roundedUp(long millis) {
    long unit =
        LongStream.of(86_400_000, 3_600_000, 60_000)
            .filter(each -> millis >= 2 * each)
            .findFirst()
            .orElse(1_000);
    return Duration.ofMillis(
        Math.min(Durations.LONGEST.toMillis(), Math.max(1, (millis + unit - 1) / unit) * unit));
  }
}
