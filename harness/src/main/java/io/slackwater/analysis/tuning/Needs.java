package io.slackwater.analysis.tuning;

import io.slackwater.policy.Share;
import io.slackwater.replay.Basis;
import io.slackwater.replay.PartAmounts;
import io.slackwater.replay.Trace;
import java.util.Optional;

/** The lags that a tape's events need, by a basis other than their plain count. */
final class Needs implements Trace {
  private static final int MOST_AMOUNTS = 100_000;

  /** With fewer, lags would be rounded by over 1%. */
  private static final int FEWEST_BITS = 8;

  private final PartAmounts amounts;
  private int bits = Long.SIZE - 1;
  private long greatestMillis;

  Needs(Basis basis) {
    amounts = new PartAmounts(basis);
  }

  @Override
  public void met(Step step) {
    for (Placement placement : step.placements()) {
      greatestMillis = Math.max(greatestMillis, placement.neededLagMillis());
      amounts.add(step.event(), LagHistogram.roundedUp(placement.neededLagMillis(), bits));
    }
    while (amounts.size() > MOST_AMOUNTS && bits > FEWEST_BITS) {
      bits =
          Math.max(
              FEWEST_BITS,
              Math.min(bits, Long.SIZE - Long.numberOfLeadingZeros(greatestMillis)) - 1);
      amounts.regroup(millis -> LagHistogram.roundedUp(millis, bits));
    }
  }

  /** The least lag that accepts this share of every part, and the part that decides it. */
  PartAmounts.Need toAccept(Share share) {
    return amounts.need(share.complement().fraction());
  }

  /** The part of which this lag misses the greatest share. */
  Optional<PartAmounts.Part> worstAt(long lagMillis) {
    return amounts.worstBeyond(lagMillis).stream().findFirst();
  }

  long roundingMillisAt(long lagMillis) {
    return LagHistogram.step(lagMillis, bits) - 1;
  }
}
