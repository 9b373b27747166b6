package io.slackwater.analysis.freshness;

import io.slackwater.event.Event;
import io.slackwater.time.Instants;
import it.unimi.dsi.fastutil.longs.LongHeapPriorityQueue;

/**
 * Finds when a tape ends: at its last arrival. Where event times must stand in for arrivals, a few
 * that lie further beyond the rest than the whole tape lasts are taken to be from the future.
 */
final class TapeEnd {
  private static final int MOST_OUTLIERS = 100;
  private static final int EVENTS_FOR_EACH_OUTLIER = 10;
  private static final long LEAST_LEAD_MILLIS = 600_000;

  private final LongHeapPriorityQueue greatest = new LongHeapPriorityQueue();
  private long lastArrivalMillis = Instants.NONE;
  private long leastMillis = Long.MAX_VALUE;
  private long untimed;

  void add(Event event) {
    long arrival = event.arrivalTimeMillis();
    if (arrival != Instants.NONE && arrival != event.eventTimeMillis()) {
      lastArrivalMillis = Math.max(lastArrivalMillis, arrival);
      return;
    }
    untimed++;
    leastMillis = Math.min(leastMillis, event.eventTimeMillis());
    greatest.enqueue(event.eventTimeMillis());
    if (greatest.size() > MOST_OUTLIERS + 1) {
      greatest.dequeueLong();
    }
  }

  /** Call it once. */
  long millis() {
    long end = Instants.NONE;
    while (!greatest.isEmpty()) {
      boolean few = (long) greatest.size() * EVENTS_FOR_EACH_OUTLIER <= untimed;
      long next = greatest.dequeueLong();
      if (end != Instants.NONE
          && few
          && next - end > Math.max(LEAST_LEAD_MILLIS, end - leastMillis)) {
        break;
      }
      end = next;
    }
    return Math.max(lastArrivalMillis, end);
  }
}
