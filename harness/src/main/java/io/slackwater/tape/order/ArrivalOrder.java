package io.slackwater.tape.order;

import io.slackwater.tape.read.Batch;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;

/**
 * Gives each event the time by which it is ordered, and notices a tape that is out of that order.
 *
 * <p>In a Kafka dump that time is the greatest arrival so far in the event's partition. Sorting by
 * it merges the partitions by arrival, and reorders none of them.
 */
public final class ArrivalOrder {
  private final Long2LongOpenHashMap greatestArrivals = new Long2LongOpenHashMap();
  private final Long2LongOpenHashMap lastOffsets = new Long2LongOpenHashMap();
  private long lastTime = Long.MIN_VALUE;
  private boolean arrivalsFall;
  private boolean offsetsFall;

  public ArrivalOrder() {
    greatestArrivals.defaultReturnValue(Long.MIN_VALUE);
    lastOffsets.defaultReturnValue(-1);
  }

  public void check(Batch batch) {
    for (int i = 0; i < batch.events.size(); i++) {
      long time = batch.events.get(i).arrivalTimeMillis();
      if (batch.isDump()) {
        long channel = batch.channels.getLong(i);
        long offset = batch.offsets.getLong(i);
        offsetsFall |= offset >= 0 && offset < lastOffsets.put(channel, offset);
        time = timeOf(channel, time);
      }
      arrivalsFall |= time < lastTime;
      lastTime = time;
    }
  }

  /** Call it for a partition's events in the order of their offsets. */
  public long timeOf(long channel, long arrivalMillis) {
    long greatest = Math.max(arrivalMillis, greatestArrivals.get(channel));
    greatestArrivals.put(channel, greatest);
    return greatest;
  }

  public boolean isBroken() {
    return arrivalsFall || offsetsFall;
  }

  public int channels() {
    return greatestArrivals.size();
  }
}
