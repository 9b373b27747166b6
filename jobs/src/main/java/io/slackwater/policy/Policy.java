package io.slackwater.policy;

import io.slackwater.time.Durations;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/**
 * How long to wait, and what to do with what comes after. Both engines and production use this one
 * definition.
 *
 * @param backfillFor how long past its allowed lateness a window still takes backfill
 */
public record Policy(
    Clock clock,
    Duration lag,
    Duration allowedLateness,
    OnLate onLate,
    Duration backfillFor,
    Partitioning partitioning)
    implements Serializable {
  public static final Duration DEFAULT_BACKFILL_FOR = Duration.ofDays(7);

  public Policy {
    for (Duration duration : List.of(lag, allowedLateness, backfillFor)) {
      if (duration.isNegative() || duration.compareTo(Durations.LONGEST) > 0) {
        throw new IllegalArgumentException(
            "A policy's durations are 0 to 10,000 years: " + duration);
      }
    }
  }

  /** The event clock with this lag, no allowed lateness, and late events handed on. */
  public static Policy ofLag(Duration lag) {
    return new Policy(
        Clock.EVENT,
        lag,
        Duration.ZERO,
        OnLate.SIDE_OUTPUT,
        DEFAULT_BACKFILL_FOR,
        Partitioning.DEFAULT);
  }

  public Policy withClock(Clock changed) {
    return new Policy(changed, lag, allowedLateness, onLate, backfillFor, partitioning);
  }

  public Policy withLag(Duration changed) {
    return new Policy(clock, changed, allowedLateness, onLate, backfillFor, partitioning);
  }

  public Policy withAllowedLateness(Duration changed) {
    return new Policy(clock, lag, changed, onLate, backfillFor, partitioning);
  }

  public Policy withOnLate(OnLate changed) {
    return new Policy(clock, lag, allowedLateness, changed, backfillFor, partitioning);
  }

  public Policy withBackfillFor(Duration changed) {
    return new Policy(clock, lag, allowedLateness, onLate, changed, partitioning);
  }

  public Policy withPartitioning(Partitioning changed) {
    return new Policy(clock, lag, allowedLateness, onLate, backfillFor, changed);
  }

  /** How long after closing a window can still change, by a correction or a backfill. */
  public Duration revisableFor() {
    return onLate == OnLate.BACKFILL ? allowedLateness.plus(backfillFor) : allowedLateness;
  }
}
