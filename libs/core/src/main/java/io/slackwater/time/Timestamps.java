package io.slackwater.time;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.message.UnreadableException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.apache.commons.lang3.LongRange;
import org.jspecify.annotations.Nullable;

/**
 * Reads one field's times, in any spelling, as epoch milliseconds.
 *
 * @param zone for times that have no offset
 * @param pattern tried before the usual spellings
 * @param unit of numbers; if null, each number's size decides
 * @param dayOrder of dates such as 03/04/2026; if null, each date must show its own
 */
public record Timestamps(
    ZoneId zone,
    @Nullable TimePattern pattern,
    @Nullable EpochUnit unit,
    @Nullable DayOrder dayOrder) {
  /** No settings: UTC, and units by size. */
  public static final Timestamps USUAL = new Timestamps(ZoneOffset.UTC, null, null, null);

  private static final int LONGEST_TEXT = 200;

  /** The years 1990 to 2099. */
  private static final LongRange SPREADSHEET_DAYS = LongRange.of(32_874, 73_050);

  /**
   * Reads a time that a user typed.
   *
   * @throws BadInputException if it is none
   */
  public long parse(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    try {
      return read(bytes, 0, bytes.length);
    } catch (UnreadableException e) {
      throw new BadInputException(Printable.quoted(text) + " " + e.reason(), e);
    }
  }

  /** Reads UTF-8 text. The reason for a failure lacks its subject: "is not a time". */
  public long read(byte[] text, int from, int to) throws UnreadableException {
    long number =
        pattern == null && unit != EpochUnit.SPREADSHEET
            ? Digits.whole(text, from, to)
            : Digits.NOT_WHOLE;
    return inRange(
        number == Digits.NOT_WHOLE
            ? spelled(text, from, to)
            : (unit == null ? unitOf(number) : unit).toMillis(number));
  }

  /** Refuses a time outside the years that can be written. */
  public static long inRange(long millis) throws UnreadableException {
    if (millis < Instants.EARLIEST || millis > Instants.LATEST) {
      throw new UnreadableException(
          UnreadableException.Code.TIME_OUT_OF_RANGE, "is outside the years 0 to 9999.");
    }
    return millis;
  }

  private long spelled(byte[] text, int from, int to) throws UnreadableException {
    long millis = pattern == null ? IsoTimes.read(text, from, to, zone) : Instants.NONE;
    return millis == Instants.NONE ? unusual(text, from, to) : millis;
  }

  private long unusual(byte[] bytes, int from, int to) throws UnreadableException {
    long structured = StructuredTimes.read(bytes, from, to, zone);
    if (structured != Instants.NONE) {
      return structured;
    }
    if (to - from > LONGEST_TEXT) {
      throw notATime();
    }
    BigDecimal number = Digits.decimal(bytes, from, to);
    if (number != null && pattern == null) {
      return epoch(number);
    }
    String text = new String(bytes, from, to - from, UTF_8).strip();
    long millis = pattern == null ? Instants.NONE : pattern.read(text, zone);
    if (millis != Instants.NONE) {
      return millis;
    }
    if (number != null) {
      return epoch(number);
    }
    // With a pattern, a date whose day and month are the other way round is wrong.
    if (pattern == null || DayOrder.shownBy(text) == null) {
      millis = WrittenTimes.read(text, zone, dayOrder);
    }
    if (millis == Instants.NONE) {
      throw notATime();
    }
    return millis;
  }

  private long epoch(BigDecimal number) throws UnreadableException {
    long size = number.abs().min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
    long millis = (unit == null ? unitOf(size) : unit).toMillis(number);
    return unit == EpochUnit.SPREADSHEET
        ? Instant.ofEpochMilli(inRange(millis))
            .atZone(ZoneOffset.UTC)
            .withZoneSameLocal(zone)
            .toInstant()
            .toEpochMilli()
        : millis;
  }

  private static EpochUnit unitOf(long size) throws UnreadableException {
    EpochUnit bySize = EpochUnit.bySize(size);
    if (bySize == null) {
      throw new UnreadableException(
          SPREADSHEET_DAYS.contains(size)
              ? "looks like a spreadsheet's count of days.\nIf so, give --time-unit spreadsheet. If it counts time since a start, give s, ms, us or ns."
              : "is too small to show its unit.\nName it with --time-unit s, ms, us or ns.");
    }
    return bySize;
  }

  private UnreadableException notATime() {
    return new UnreadableException(
        UnreadableException.Code.NOT_A_TIME,
        pattern == null
            ? "is not a time in ISO-8601 or an epoch number."
            : "is not a time in the --time-format given.");
  }
}
