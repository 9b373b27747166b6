package io.slackwater.runner;

import io.slackwater.time.Instants;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The watermarks of someone who has seen the whole tape: each just behind all that is to come. */
final class Hindsight {
  // Two, since a session whose last millisecond has passed still takes an event at its very end.
  private static final int BEHIND_MILLIS = 2;

  private static final Duration CLOCK_CHANGE = Duration.ofHours(2);

  // For each record, the least timestamp from it on.
  private final LongArrayList least;

  /** The records that hold the watermark back, each with the next one, before which it rises. */
  final BitSet steps = new BitSet();

  private final ZoneRules zone;
  private long newestMillis = Instants.NONE;

  /**
   * It takes the list over.
   *
   * @param zone that in which the job cuts its windows
   */
  Hindsight(LongArrayList timestamps, ZoneId zone) {
    this.least = timestamps;
    this.zone = zone.getRules();
    long leastMillis = Long.MAX_VALUE;
    for (int i = timestamps.size() - 1; i >= 0; i--) {
      long millis = timestamps.getLong(i);
      newestMillis = Math.max(newestMillis, millis);
      if (millis != Instants.NONE && millis < leastMillis) {
        leastMillis = millis;
        steps.set(i, i + 2);
      }
      least.set(i, leastMillis);
    }
  }

  /** The watermark once so many records have gone, which never passes the newest of them all. */
  long after(int records) {
    long nextMillis = records < least.size() ? least.getLong(records) : Long.MAX_VALUE;
    return newestMillis == Instants.NONE
        ? Long.MIN_VALUE
        : beforeAnyClockChange(Math.min(nextMillis, newestMillis)) - BEHIND_MILLIS;
  }

  // Around one, SQL can fire a window before its local times have all come, or come again.
  private long beforeAnyClockChange(long millis) {
    if (zone.isFixedOffset()) {
      return millis;
    }
    ZoneOffsetTransition change =
        zone.nextTransition(Instant.ofEpochMilli(millis).minus(CLOCK_CHANGE));
    return change == null
        ? millis
        : Math.min(millis, change.getInstant().minus(CLOCK_CHANGE).toEpochMilli());
  }

  int size() {
    return least.size();
  }

  long oldestMillis() {
    return newestMillis == Instants.NONE ? Instants.NONE : least.getLong(0);
  }

  long newestMillis() {
    return newestMillis;
  }

  boolean isSameAs(@Nullable Hindsight other) {
    return other != null && least.equals(other.least);
  }
}
