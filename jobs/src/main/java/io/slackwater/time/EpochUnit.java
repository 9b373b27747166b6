package io.slackwater.time;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a time written as a number counts. */
public enum EpochUnit {
  S(-3, 1e11),
  MS(0, 1e14),
  US(3, 1e17),
  NS(6, Double.POSITIVE_INFINITY);

  private static final double LEAST_TELLING_SIZE = 1e8;
  private static final List<EpochUnit> COARSEST_FIRST = List.of(values());
  private static final BigDecimal BEYOND_ANY_TIME = BigDecimal.TEN.pow(15);

  private final int digitsBelowMillis;
  private final double sizeLimit;

  EpochUnit(int digitsBelowMillis, double sizeLimit) {
    this.digitsBelowMillis = digitsBelowMillis;
    this.sizeLimit = sizeLimit;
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
    for (EpochUnit unit : COARSEST_FIRST) {
      if (size < unit.sizeLimit) {
        return unit;
      }
    }
    return NS;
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
