package io.slackwater.analysis.tuning;

import io.slackwater.replay.Trace;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.stream.LongStream;

/**
 * Counts of durations in milliseconds. They are exact until there are too many distinct ones, and
 * are then rounded up, never down, to fewer significant bits, so that short ones stay exact.
 */
final class LagHistogram implements Trace {
  private static final int MOST_DISTINCT = 350_000;

  private final int mostDistinct;
  private Long2LongOpenHashMap counts = new Long2LongOpenHashMap();

  /** The shortest and commonest, which join the rest when a curve is asked for. */
  private final long[] shortest = new long[1 << 13];

  private int bits = Long.SIZE - 1;

  LagHistogram() {
    this(MOST_DISTINCT);
  }

  LagHistogram(int mostDistinct) {
    this.mostDistinct = mostDistinct;
  }

  /** Counts the step's needed lags. */
  @Override
  public void met(Step step) {
    for (int i = 0; i < step.placements().size(); i++) {
      add(step.placements().get(i).neededLagMillis());
    }
  }

  void add(long millis) {
    if (millis < shortest.length) {
      shortest[(int) millis]++;
    } else {
      count(millis, 1);
    }
  }

  private void count(long millis, long times) {
    counts.addTo(roundedUp(millis, bits), times);
    while (counts.size() > mostDistinct) {
      coarsen();
    }
  }

  LagCurve curve() {
    for (int millis = 1; millis < shortest.length; millis++) {
      if (shortest[millis] > 0) {
        count(millis, shortest[millis]);
        shortest[millis] = 0;
      }
    }
    long[] lags =
        LongStream.concat(LongStream.of(0), counts.keySet().longStream()).sorted().toArray();
    long[] accepted = new long[lags.length];
    accepted[0] = shortest[0];
    for (int i = 1; i < lags.length; i++) {
      accepted[i] = accepted[i - 1] + counts.get(lags[i]);
    }
    return new LagCurve(lags, accepted, bits);
  }

  /** The gap between neighbouring values of this size, with so many significant bits. */
  static long step(long millis, int bits) {
    return 1L << Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(millis) - bits);
  }

  static long roundedUp(long millis, int bits) {
    long step = step(millis, bits);
    return (millis + step - 1) & -step;
  }

  private void coarsen() {
    long greatest = counts.keySet().longStream().max().orElseThrow();
    bits = Math.min(bits, Long.SIZE - Long.numberOfLeadingZeros(greatest)) - 1;
    var coarser = new Long2LongOpenHashMap();
    counts
        .long2LongEntrySet()
        .fastForEach(
            entry -> coarser.addTo(roundedUp(entry.getLongKey(), bits), entry.getLongValue()));
    counts = coarser;
  }
}
