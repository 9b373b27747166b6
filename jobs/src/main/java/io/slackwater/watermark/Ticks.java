package io.slackwater.watermark;

import static java.util.Objects.requireNonNull;

import io.slackwater.policy.Partitioning;
import io.slackwater.time.Instants;
import java.time.Duration;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The ticks worth running: those that can notice an event, start an idleness timer, or end one. */
final class Ticks {
  private final long intervalMillis;
  private final @Nullable Duration idleTimeout;
  private final NavigableSet<Long> due = new TreeSet<>();
  private long plannedForMillis = Instants.NONE;

  Ticks(Partitioning partitioning) {
    this.intervalMillis = partitioning.interval().toMillis();
    this.idleTimeout = partitioning.idleTimeout();
  }

  /** Plans the ticks that an event arriving now makes necessary. */
  void planAfter(long nowMillis) {
    if (nowMillis < plannedForMillis) {
      return;
    }
    plannedForMillis = nowMillis - Math.floorMod(nowMillis, intervalMillis) + intervalMillis;
    due.add(plannedForMillis);
    if (idleTimeout != null) {
      long wholeTimeout = idleTimeout.toMillis() / intervalMillis * intervalMillis;
      due.add(plannedForMillis + intervalMillis);
      // A timer starts at the first tick if its partition never spoke, and else at the second.
      due.add(plannedForMillis + wholeTimeout + intervalMillis);
      due.add(plannedForMillis + wholeTimeout + 2 * intervalMillis);
    }
  }

  /** Runs each planned tick up to and including {@code nowMillis}. */
  void runTo(long nowMillis, LongConsumer tick) {
    while (!due.isEmpty() && due.first() <= nowMillis) {
      tick.accept(requireNonNull(due.pollFirst()));
    }
  }
}
