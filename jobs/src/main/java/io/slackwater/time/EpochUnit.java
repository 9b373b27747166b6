package io.slackwater.time;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a time written as a number counts. */
public enum EpochUnit {
  S(-3),
  MS(0),
  US(3),
  NS(6);

  private static final double LEAST_TELLING_SIZE = 1e8;

  private static final BigDecimal BEYOND_ANY_TIME = BigDecimal.TEN.pow(15);

  private final int digitsBelowMillis;

  EpochUnit(int digitsBelowMillis) {
    this.digitsBelowMillis = digitsBelowMillis;
  }

  public static EpochUnit parse(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "s" -> S;
      case "ms" -> MS;
      case "us", "µs", "μs" -> US;
      case "ns" -> NS;
      default ->
          throw new BadInputException(Printable.quoted(text) + " is not one of s, ms, us, ns.");
    };
  }

  /** The unit that times of this size usually have; null if the number is too small to tell. */
  public static @Nullable EpochUnit bySize(double number) {
    double size = Math.abs(number);
    if (size < LEAST_TELLING_SIZE) {
      return null;
    }
    return size < 1e11 ? S : size < 1e14 ? MS : size < 1e17 ? US : NS;
  }

  /** Floored; far beyond {@link Instants#LATEST} where it would overflow. */
  long toMillis(long number) {
    return switch (this) {
      case S -> Math.abs(number) < Long.MAX_VALUE / 1000 ? number * 1000 : Long.MAX_VALUE;
      case MS -> number;
      case US -> Math.floorDiv(number, 1_000L);
      case NS -> Math.floorDiv(number, 1_000_000L);
    };
  }

  long toMillis(BigDecimal number) {
    BigDecimal millis = number.scaleByPowerOfTen(-digitsBelowMillis);
    return millis.abs().compareTo(BEYOND_ANY_TIME) < 0
        ? millis.setScale(0, RoundingMode.FLOOR).longValue()
        : Long.MAX_VALUE;
  }
}
