package io.slackwater.runner;

import static java.util.Objects.requireNonNull;

import io.slackwater.message.BadInputException;
import io.slackwater.time.Instants;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What this thread is replaying, for functions that stand in for the wall clock, for chance and for
 * a database.
 */
public final class InPlay {
  private static final ThreadLocal<InPlay> OF_THREAD = ThreadLocal.withInitial(InPlay::new);

  LongSupplier clock = () -> Instants.NONE;
  Runner.@Nullable Sinks sinks;
  SharedSums sums = SharedSums.NONE;
  int number;
  private long record;

  private InPlay() {}

  public static InPlay here() {
    return OF_THREAD.get();
  }

  public long nowMillis() {
    long millis = clock.getAsLong();
    if (millis == Instants.NONE) {
      throw new BadInputException(
          "The event time comes from the clock, so the tape needs --arrival-time.");
    }
    return millis;
  }

  /** A number that is the same for one record of a tape in every run. */
  public long record() {
    return record;
  }

  /** The place of the record in flight among those of its source, from 0. */
  public int number() {
    return number;
  }

  /** Those of its source. */
  public SharedSums sums() {
    return sums;
  }

  /** As {@link Runner.Sinks#lookedUp}. */
  public void lookedUp(String table, @Nullable Object missingKey) {
    requireNonNull(sinks).lookedUp(table, missingKey);
  }

  void startRecord(String source, long place) {
    record = ((long) source.hashCode() << 32) + place;
  }
}
