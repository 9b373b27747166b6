package io.slackwater.event.field;

import io.slackwater.event.Event;
import io.slackwater.event.FieldMapping;
import io.slackwater.event.Role;
import io.slackwater.message.Printable;
import io.slackwater.message.UnreadableException;
import io.slackwater.message.Words;
import io.slackwater.time.Digits;
import io.slackwater.time.Instants;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Pattern;

/** Turns the row's present record into an event. */
public final class EventMaker {
  /** For a key, partition, source or id, each of which may be held in memory many times over. */
  public static final int MOST_TEXT_BYTES = 64 << 10;

  private static final Pattern WHOLE_WITH_POINT = Pattern.compile("[0-9]+\\.0");
  private static final BigDecimal NO_WATERMARK = BigDecimal.valueOf(Long.MIN_VALUE / 2);
  private static final BigDecimal LAST_WATERMARK = BigDecimal.valueOf(Long.MAX_VALUE);

  private final FieldMapping mapping;
  private final Row row;
  private final TextCache texts;
  private final boolean keepIds;
  private final boolean needsArrival;
  private final boolean needsPartition;

  public EventMaker(FieldMapping mapping, Row row, TextCache texts, boolean keepIds) {
    this.mapping = mapping;
    this.row = row;
    this.texts = texts;
    this.keepIds = keepIds;
    this.needsArrival = mapping.demands(Role.ARRIVAL_TIME);
    this.needsPartition = mapping.demands(Role.PARTITION);
  }

  public Event make(long position, long line) throws UnreadableException {
    long eventTime = required(Role.EVENT_TIME).time();
    Cell arrival = needsArrival ? required(Role.ARRIVAL_TIME) : cell(Role.ARRIVAL_TIME);
    Cell id = text(Role.ID);
    return new Event(
        eventTime,
        arrival.isMissing() ? Instants.NONE : arrival.time(),
        watermark(cell(Role.WATERMARK)),
        texts.text(text(Role.KEY)),
        partition(),
        texts.text(text(Role.SOURCE)),
        keepIds ? id.text() : "",
        value(cell(Role.VALUE)),
        isRetraction(cell(Role.RETRACT)),
        position,
        line);
  }

  private Cell cell(Role role) {
    return RoleFields.cell(row, role);
  }

  private Cell required(Role role) throws UnreadableException {
    Cell cell = cell(role);
    if (cell.isMissing()) {
      throw lacks(role, cell);
    }
    return cell;
  }

  private UnreadableException lacks(Role role, Cell cell) {
    String what = "no " + Words.of(role).replace('-', ' ');
    if (cell.isPresent()) {
      return new UnreadableException(what + ": " + Printable.quoted(cell.field()) + " is empty.");
    }
    return new UnreadableException(
        mapping
            .named(role)
            .map(name -> what + ": it has no " + Printable.quoted(name) + ".")
            .orElse(what + ": it has no event_time, nor just one of ts, time and timestamp."));
  }

  private Cell text(Role role) throws UnreadableException {
    Cell cell = cell(role);
    if (cell.to() - cell.from() > MOST_TEXT_BYTES) {
      throw new UnreadableException(cell + " is over 64 KB long.");
    }
    return cell;
  }

  private String partition() throws UnreadableException {
    if (needsPartition) {
      required(Role.PARTITION);
    }
    String name = texts.text(text(Role.PARTITION));
    // A data frame turns partition 3 into 3.0, which --partition-count would take for another.
    return name.length() > 2 && name.endsWith(".0") && WHOLE_WITH_POINT.matcher(name).matches()
        ? name.substring(0, name.length() - 2)
        : name;
  }

  private static long watermark(Cell cell) throws UnreadableException {
    if (cell.isMissing()) {
      return Instants.NONE;
    }
    // Flink's first and last watermarks are the ends of long.
    BigDecimal number = cell.to() - cell.from() >= 19 ? cell.number() : null;
    if (number != null && number.compareTo(NO_WATERMARK) <= 0) {
      return Instants.NONE;
    }
    return number != null && number.compareTo(LAST_WATERMARK) == 0 ? Instants.LATEST : cell.time();
  }

  private static BigDecimal value(Cell cell) throws UnreadableException {
    if (cell.isMissing()) {
      return BigDecimal.ZERO;
    }
    BigDecimal number = cell.number();
    if (number == null) {
      throw new UnreadableException(
          cell + " is not a number of at most " + Digits.MOST_DIGITS + " digits.");
    }
    return number;
  }

  private static boolean isRetraction(Cell cell) throws UnreadableException {
    if (cell.isMissing()) {
      return false;
    }
    return switch (cell.text().strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1", "1.0" -> true;
      case "false", "f", "no", "n", "0", "0.0" -> false;
      default -> throw new UnreadableException(cell + " is neither true nor false.");
    };
  }
}
