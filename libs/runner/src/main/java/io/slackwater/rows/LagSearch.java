package io.slackwater.rows;

import io.slackwater.time.Durations;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Closes in on the least wait that is enough, where each try is a run. It climbs a ladder to the
 * first that is, and then narrows the last step.
 */
public enum LagSearch {
  /** Few runs, with waits that people would type, to within 5%. */
  ONE_AT_A_TIME(1000, 10, Integer.MAX_VALUE),

  /** Few rounds, for a Flink job that tries many waits at once. */
  IN_ROUNDS(1, 4, 3);

  private static final double CLOSE_ENOUGH = 1.05;
  private static final int TRIES_IN_A_ROUND = 15;
  private static final long[] ROUND_STEPS =
      Stream.of("10ms", "100ms", "500ms", "1s", "5s", "10s", "30s", "1m", "5m", "10m", "1h", "1d")
          .mapToLong(step -> Durations.parse(step).toMillis())
          .toArray();

  private final long firstMillis;
  private final int growth;
  private final int mostNarrowings;

  /** Readies a round of waits, and then says of each whether it is enough. */
  public interface Trial {
    LongPredicate of(List<Long> waitsMillis);
  }

  LagSearch(long firstMillis, int growth, int mostNarrowings) {
    this.firstMillis = firstMillis;
    this.growth = growth;
    this.mostNarrowings = mostNarrowings;
  }

  /**
   * Empty if none is enough, up to the limit. No wait is asked about beyond a round's first that
   * is.
   */
  public OptionalLong least(long limitMillis, Trial trial) {
    return least(ladder(limitMillis), trial);
  }

  /**
   * The same where a wait of zero is known to be too short, and the least that is enough is
   * expected to be this, or zero if nothing points to one. It tries a round figure on either side,
   * and moves away from there in growing steps.
   */
  public static OptionalLong leastNear(
      long expectedMillis, long limitMillis, LongPredicate isEnough) {
    var known = new TreeMap<>(Map.of(0L, false));
    LongPredicate once = wait -> known.computeIfAbsent(wait, isEnough::test);
    if (expectedMillis == 0) {
      return ONE_AT_A_TIME.least(limitMillis, round -> once);
    }
    long wait =
        Math.min(
            limitMillis, roundest(expectedMillis, (long) ((expectedMillis - 1) * CLOSE_ENOUGH)));
    boolean descends = once.test(wait);
    for (double step = CLOSE_ENOUGH;
        once.test(wait) == descends && (descends || wait < limitMillis);
        step *= step) {
      wait =
          descends
              ? roundest(
                  Math.min(wait - 1, (long) Math.ceil(wait / step)),
                  Math.min(Math.min(wait, expectedMillis) - 1, (long) (wait / Math.sqrt(step))))
              : Math.min(
                  limitMillis,
                  roundest(
                      Math.min(limitMillis, (long) (wait * step + 1)),
                      Math.min(limitMillis, (long) (wait * step * step))));
    }
    return ONE_AT_A_TIME.least(List.copyOf(known.keySet()), round -> once);
  }

  /** The waits that {@link #leastNear} tries if the expectation is right. */
  public static List<Long> likelyNear(long expectedMillis, long limitMillis) {
    var tried = new ArrayList<Long>();
    if (expectedMillis > 0) {
      leastNear(expectedMillis, limitMillis, wait -> tried.add(wait) && wait >= expectedMillis);
    }
    return tried;
  }

  /** The roundest duration in this range; its start if it is empty. */
  public static long roundest(long from, long to) {
    long unit = 1;
    for (long step : ROUND_STEPS) {
      unit = (from + step - 1) / step * step <= to ? step : unit;
    }
    return (from + unit - 1) / unit * unit;
  }

  private OptionalLong least(List<Long> first, Trial trial) {
    long tooShort = -1;
    long enough = Long.MAX_VALUE;
    List<Long> round = first;
    for (int narrowings = 0; !round.isEmpty(); narrowings++) {
      LongPredicate isEnough = trial.of(round);
      for (int i = 0; i < round.size() && round.get(i) < enough; i++) {
        if (isEnough.test(round.get(i))) {
          enough = round.get(i);
        } else {
          tooShort = round.get(i);
        }
      }
      if (enough == Long.MAX_VALUE) {
        return OptionalLong.empty();
      }
      round =
          narrowings == mostNarrowings || enough == tooShort + 1
              ? List.of()
              : between(tooShort, enough);
    }
    return OptionalLong.of(enough);
  }

  /**
   * With this lag the watermark passes none of these event times, so a longer one changes nothing.
   */
  public static long enoughMillis(Stream<@Nullable Instant> eventTimes) {
    LongSummaryStatistics times =
        eventTimes.filter(Objects::nonNull).mapToLong(Instant::toEpochMilli).summaryStatistics();
    return times.getCount() == 0 ? 0 : times.getMax() - times.getMin() + 2;
  }

  private List<Long> ladder(long limitMillis) {
    return Stream.of(
            Stream.of(0L),
            Stream.iterate(firstMillis, wait -> wait < limitMillis, wait -> wait * growth),
            Stream.of(limitMillis))
        .flatMap(Function.identity())
        .distinct()
        .toList();
  }

  private List<Long> between(long low, long high) {
    return switch (this) {
      case ONE_AT_A_TIME -> high > low * CLOSE_ENOUGH ? List.of(roundMiddle(low, high)) : List.of();
      case IN_ROUNDS ->
          LongStream.rangeClosed(1, TRIES_IN_A_ROUND)
              .map(i -> low + i * (high - low) / (TRIES_IN_A_ROUND + 1))
              .filter(wait -> wait > low)
              .distinct()
              .boxed()
              .toList();
    };
  }

  /** The roundest figure near the geometric middle. */
  private static long roundMiddle(long low, long high) {
    double middle = Math.sqrt((double) Math.max(1, low) * high);
    double leeway = Math.sqrt(high / middle);
    for (int digits = 1; digits <= 4; digits++) {
      long round = new BigDecimal(middle, new MathContext(digits)).longValue();
      if (round > low && round < high && round <= middle * leeway && round >= middle / leeway) {
        return round;
      }
    }
    return (low + high) / 2;
  }
}
