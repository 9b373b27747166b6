package io.slackwater.message;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** Numbers and names, spelled the same way in every message and format. */
public final class Words {
  private Words() {}

  /** {@code SIDE_OUTPUT} as {@code side-output}. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** {@code 12,345}. */
  public static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** {@code 1 event}, {@code 1,200 events}. */
  public static String count(long number, String noun) {
    return number(number) + " " + noun + (Math.abs(number) == 1 ? "" : "s");
  }

  /** A share with enough digits that only none reads 0% and only all reads 100%. */
  public static String percent(long part, long whole) {
    if (whole == 0) {
      return "no data";
    }
    long nearerEnd = Math.min(part, whole - part);
    int digits = nearerEnd <= 0 ? 0 : (int) Math.ceil(Math.log10((double) whole / nearerEnd)) - 1;
    return BigDecimal.valueOf(part)
            .movePointRight(2)
            .divide(BigDecimal.valueOf(whole), Math.max(1, digits), RoundingMode.HALF_UP)
            .stripTrailingZeros()
            .toPlainString()
        + "%";
  }
}
