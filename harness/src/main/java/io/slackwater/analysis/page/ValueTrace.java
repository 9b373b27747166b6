package io.slackwater.analysis.page;

import io.slackwater.replay.Trace;
import io.slackwater.replay.ValueSum;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;

/** Sums the gross value that is late under each of some waits, which are in rising order. */
final class ValueTrace implements Trace {
  private final long[] waitsMillis;

  /** By the first wait that is enough. */
  private final ValueSum[] sums;

  ValueTrace(long[] waitsMillis) {
    this.waitsMillis = waitsMillis;
    this.sums = new ValueSum[waitsMillis.length + 1];
    Arrays.setAll(sums, i -> new ValueSum());
  }

  @Override
  public void met(Step step) {
    for (Placement window : step.placements()) {
      int found =
          window.neededLagMillis() == 0
              ? 0
              : Arrays.binarySearch(waitsMillis, window.neededLagMillis());
      sums[found < 0 ? -found - 1 : found].add(step.event());
    }
  }

  TradeOff.Values values() {
    Double[] late = new Double[waitsMillis.length];
    BigDecimal beyond = BigDecimal.ZERO;
    for (int i = late.length - 1; i >= 0; i--) {
      beyond = beyond.add(sums[i + 1].absolute());
      late[i] = beyond.doubleValue();
    }
    return new TradeOff.Values(beyond.add(sums[0].absolute()).doubleValue(), List.of(late));
  }
}
