package io.slackwater.replay;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.slackwater.message.Words;
import java.math.BigDecimal;

/**
 * The signed sum of the values that met each fate. With sliding windows a value counts once for
 * each of its windows.
 *
 * @param lost late and not backfilled
 */
public record ValueFates(
    BigDecimal received,
    BigDecimal accepted,
    BigDecimal corrected,
    BigDecimal late,
    BigDecimal lost,
    @JsonIgnore BigDecimal absoluteReceived,
    @JsonIgnore BigDecimal absoluteLost) {
  public static ValueFates of(
      BigDecimal received,
      BigDecimal corrected,
      BigDecimal late,
      BigDecimal lost,
      BigDecimal absoluteReceived,
      BigDecimal absoluteLost) {
    return new ValueFates(
        received.stripTrailingZeros(),
        received.subtract(corrected).subtract(late).stripTrailingZeros(),
        corrected.stripTrailingZeros(),
        late.stripTrailingZeros(),
        lost.stripTrailingZeros(),
        absoluteReceived.stripTrailingZeros(),
        absoluteLost.stripTrailingZeros());
  }

  /** The sum lost, and where refunds cancel some of it, what the share is of too. */
  public String lostAmount() {
    return lost.abs().compareTo(absoluteLost) == 0
        ? Words.amount(lost)
        : "%s net, %s gross".formatted(Words.amount(lost), Words.amount(absoluteLost));
  }

  /** The share lost, as a sentence or a table shows it. */
  public String lostShare() {
    return Words.percent(absoluteLost, absoluteReceived);
  }
}
