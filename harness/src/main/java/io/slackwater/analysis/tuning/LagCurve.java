package io.slackwater.analysis.tuning;

import io.slackwater.policy.Share;
import io.slackwater.profile.LagProfile;
import io.slackwater.replay.Tracer;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** How many events each lag accepts, for every lag at once. */
public final class LagCurve {
  private final long[] lags;
  private final long[] accepted;
  private final int significantBits;

  /** A lag, and how many events it accepts. */
  public record Point(long lagMs, long accepted) {}

  LagCurve(long[] lags, long[] accepted, int significantBits) {
    this.lags = lags;
    this.accepted = accepted;
    this.significantBits = significantBits;
  }

  /** Under the clock and partition settings of the traced policy. */
  public static CompletableFuture<LagCurve> measure(Tracer tracer) {
    return tracer
        .traceWithOthers(layout -> new LagHistogram())
        .thenApply(traced -> traced.trace().curve());
  }

  /** Of a histogram, in rising order. The curve rounds its lags no further. */
  public static LagCurve of(List<LagProfile.Bucket> buckets) {
    int first = !buckets.isEmpty() && buckets.get(0).lagMs() == 0 ? 0 : 1;
    long[] lags = new long[first + buckets.size()];
    long[] accepted = new long[lags.length];
    for (int i = 0; i < buckets.size(); i++) {
      lags[first + i] = buckets.get(i).lagMs();
      accepted[first + i] = buckets.get(i).count();
    }
    Arrays.parallelPrefix(accepted, Long::sum);
    return new LagCurve(lags, accepted, Long.SIZE);
  }

  public long received() {
    return accepted[accepted.length - 1];
  }

  public long acceptedAt(long lagMillis) {
    int found = Arrays.binarySearch(lags, lagMillis);
    return accepted[found >= 0 ? found : -found - 2];
  }

  /** The least lag that accepts this share. */
  public long leastLagFor(Share share) {
    int found = Arrays.binarySearch(accepted, share.leastOf(received()));
    return lags[found >= 0 ? found : -found - 1];
  }

  /** By how much, at most, needed lags of this size were rounded up to fit in memory. */
  public long roundingMillisAt(long lagMillis) {
    return LagHistogram.step(lagMillis, significantBits) - 1;
  }

  /** How many points {@link #points} would give with no limit. */
  public int steps() {
    return lags.length;
  }

  /**
   * Lag 0 and each lag at which the count changes. Beyond {@code most} points it thins them, but
   * keeps the long tail, and the point at or below each lag in {@code kept}.
   */
  public List<Point> points(int most, Collection<Long> kept) {
    IntStream indexes = IntStream.range(0, lags.length);
    if (lags.length > most) {
      int tail = most / 4;
      int spread = most - tail - kept.size();
      long head = (long) lags.length - tail;
      IntStream even = IntStream.range(0, spread).map(i -> (int) (i * head / spread));
      IntStream asked =
          kept.stream().mapToInt(lag -> Arrays.binarySearch(accepted, acceptedAt(lag)));
      indexes =
          IntStream.concat(IntStream.concat(even, asked), IntStream.range((int) head, lags.length))
              .distinct()
              .sorted();
    }
    return indexes.mapToObj(i -> new Point(lags[i], accepted[i])).toList();
  }
}
