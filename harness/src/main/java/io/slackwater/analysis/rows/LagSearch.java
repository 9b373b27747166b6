package io.slackwater.analysis.rows;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.LongPredicate;

/**
 * Closes in on the least lag that is enough, with few runs, and with lags that people would type.
 */
final class LagSearch {
  private static final long FIRST_MILLIS = 1000;
  private static final int GROWTH = 10;
  private static final double CLOSE_ENOUGH = 1.05;

  private LagSearch() {}

  /** Asks about lags up to the limit, until one that is enough is within 5% of one that is not. */
  static void run(long limitMillis, LongPredicate isEnough) {
    long tooShort = -1;
    long enough = 0;
    while (!isEnough.test(enough)) {
      if (enough == limitMillis) {
        return;
      }
      tooShort = enough;
      enough = Math.min(limitMillis, enough == 0 ? FIRST_MILLIS : enough * GROWTH);
    }
    while (enough > tooShort + 1 && enough > tooShort * CLOSE_ENOUGH) {
      long middle = between(tooShort, enough);
      if (isEnough.test(middle)) {
        enough = middle;
      } else {
        tooShort = middle;
      }
    }
  }

  /** The roundest figure near the geometric middle. */
  private static long between(long low, long high) {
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
