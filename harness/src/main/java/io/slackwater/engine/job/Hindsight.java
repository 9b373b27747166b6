package io.slackwater.engine.job;

import io.slackwater.time.Instants;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import org.jspecify.annotations.Nullable;

/** The watermarks of someone who has seen the whole tape: each just behind all that is to come. */
final class Hindsight {
  // Two, since a session whose last millisecond has passed still takes an event at its very end.
  private static final int BEHIND_MILLIS = 2;

  // For each record, the least timestamp from it on.
  private final LongArrayList least;
  private long newestMillis = Instants.NONE;

  /** It takes the list over. */
  Hindsight(LongArrayList timestamps) {
    this.least = timestamps;
    long leastMillis = Long.MAX_VALUE;
    for (int i = timestamps.size() - 1; i >= 0; i--) {
      long millis = timestamps.getLong(i);
      newestMillis = Math.max(newestMillis, millis);
      leastMillis = millis == Instants.NONE ? leastMillis : Math.min(leastMillis, millis);
      least.set(i, leastMillis);
    }
  }

  /** The watermark once so many records have gone, which never passes the newest of them all. */
  long after(int records) {
    long nextMillis = records < least.size() ? least.getLong(records) : Long.MAX_VALUE;
    return newestMillis == Instants.NONE
        ? Long.MIN_VALUE
        : Math.min(nextMillis, newestMillis) - BEHIND_MILLIS;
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
