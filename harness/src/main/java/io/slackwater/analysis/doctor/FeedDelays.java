package io.slackwater.analysis.doctor;

import java.util.Arrays;

/** One feed's delays: over the whole tape, and lately, since a clock can jump part way through. */
final class FeedDelays {
  private static final int SAMPLED = 96;
  private static final int RECENT = 24;

  private final DelaySample all = new DelaySample(SAMPLED);
  private final long[] recentDelays = new long[RECENT];
  private final long[] recentArrivals = new long[RECENT];
  private long firstArrivalMillis;
  private long lastArrivalMillis;
  private long firstPlace;
  private long lastPlace;
  private long events;

  /** Delays, and how long the events took to come in. */
  record Stretch(Delays delays, long spanMillis) {}

  void add(long place, long arrivalMillis, long delayMillis) {
    int slot = (int) (events % RECENT);
    firstPlace = events == 0 ? place : firstPlace;
    lastPlace = place;
    firstArrivalMillis = events++ == 0 ? arrivalMillis : firstArrivalMillis;
    lastArrivalMillis = arrivalMillis;
    recentDelays[slot] = delayMillis;
    recentArrivals[slot] = arrivalMillis;
    all.add(delayMillis);
  }

  /** Whether it spoke for a small part of a tape this long, and then drowned out the others. */
  boolean cameInARush(long tapeSpanMillis) {
    return 4 * (lastArrivalMillis - firstArrivalMillis) < tapeSpanMillis
        && 2 * events > lastPlace - firstPlace;
  }

  Stretch whole() {
    return new Stretch(all.delays(), lastArrivalMillis - firstArrivalMillis);
  }

  Stretch recent() {
    return events <= RECENT
        ? whole()
        : new Stretch(
            new Delays(Arrays.stream(recentDelays)),
            lastArrivalMillis - recentArrivals[(int) (events % RECENT)]);
  }
}
