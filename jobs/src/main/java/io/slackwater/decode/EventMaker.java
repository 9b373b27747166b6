package io.slackwater.decode;

import io.slackwater.event.Event;
import io.slackwater.event.Role;
import io.slackwater.message.Printable;
import io.slackwater.message.UnreadableException;
import io.slackwater.message.UnreadableException.Code;
import io.slackwater.message.Words;
import io.slackwater.time.Digits;
import io.slackwater.time.Instants;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Pattern;

/** Turns the row's present record into an event. */
final class EventMaker {
  // Escaped, and written in both a record's key and its value, this much stays under Kafka's 1 MiB.
  private static final int LONGEST_KEY_AND_ID = 65_536;

  private static final Pattern WHOLE_WITH_POINT = Pattern.compile("[0-9]+\\.0");
  private static final BigDecimal NO_WATERMARK = BigDecimal.valueOf(Long.MIN_VALUE / 2);
  private static final BigDecimal LAST_WATERMARK = BigDecimal.valueOf(Long.MAX_VALUE);

  private final FieldMapping mapping;
  private final Fields row;
  private final TextCache texts;
  private final boolean keepKeys;
  private final boolean keepIds;
  private final boolean needsArrival;
  private final boolean needsPartition;
  private final Field arrival;
  private final Field key;
  private final Field partition;
  private final Field source;
  private final Field id;
  private final Field value;
  private final Field watermark;
  private final Field retract;

  EventMaker(FieldMapping mapping, Fields row, TextCache texts, EventDetail detail) {
    this.mapping = mapping;
    this.row = row;
    this.texts = texts;
    this.keepKeys = detail != EventDetail.TIMES;
    this.keepIds = detail == EventDetail.ALL;
    this.needsArrival = mapping.demands(Role.ARRIVAL_TIME);
    this.needsPartition = mapping.demands(Role.PARTITION);
    this.arrival = RoleFields.cell(row, Role.ARRIVAL_TIME);
    this.key = RoleFields.cell(row, Role.KEY);
    this.partition = RoleFields.cell(row, Role.PARTITION);
    this.source = RoleFields.cell(row, Role.SOURCE);
    this.id = RoleFields.cell(row, Role.ID);
    this.value = RoleFields.cell(row, Role.VALUE);
    this.watermark = RoleFields.cell(row, Role.WATERMARK);
    this.retract = RoleFields.cell(row, Role.RETRACT);
  }

  Event make(long position, long line) throws UnreadableException {
    long eventTime = required(Role.EVENT_TIME, RoleFields.cell(row, Role.EVENT_TIME)).time();
    if (needsArrival) {
      required(Role.ARRIVAL_TIME, arrival);
    }
    if (needsPartition) {
      required(Role.PARTITION, partition);
    }
    if (key.length() + id.length() > LONGEST_KEY_AND_ID) {
      requireShortKeyAndId();
    }
    return new Event(
        eventTime,
        arrival.isMissing() ? Instants.NONE : arrival.time(),
        watermark.isMissing() ? Instants.NONE : watermark(watermark),
        keepKeys ? texts.text(key) : "",
        partition(),
        texts.text(bounded(source)),
        keepIds ? id.text() : "",
        value.isMissing() || (!keepKeys && value.isShortWhole()) ? BigDecimal.ZERO : number(value),
        !retract.isMissing() && isTrue(retract),
        position,
        line);
  }

  private void requireShortKeyAndId() throws UnreadableException {
    if (bounded(id).text().length() + bounded(key).text().length() > LONGEST_KEY_AND_ID) {
      throw new UnreadableException("its key and id together are over 65,536 characters long.");
    }
  }

  private Field required(Role role, Field cell) throws UnreadableException {
    if (cell.isMissing()) {
      throw lacks(role, cell);
    }
    return cell;
  }

  private UnreadableException lacks(Role role, Field cell) {
    String why =
        cell.isPresent()
            ? Printable.quoted(cell.field()) + " is empty."
            : mapping
                .named(role)
                .map(name -> "it has no " + Printable.quoted(name) + ".")
                .orElse("it has no event_time, nor just one of ts, time and timestamp.");
    return new UnreadableException(
        role == Role.PARTITION ? Code.OTHER : Code.NO_TIME,
        "no " + Words.of(role).replace('-', ' ') + ": " + why);
  }

  private static Field bounded(Field cell) throws UnreadableException {
    if (cell.length() > Field.MOST_TEXT_BYTES) {
      throw new UnreadableException(cell + " is over 64 KB long.");
    }
    return cell;
  }

  private String partition() throws UnreadableException {
    String name = texts.text(bounded(partition));
    // A data frame turns partition 3 into 3.0, which --partition-count would take for another.
    return partition.length() > 2 && name.endsWith(".0") && WHOLE_WITH_POINT.matcher(name).matches()
        ? name.substring(0, name.length() - 2)
        : name;
  }

  private static long watermark(Field cell) throws UnreadableException {
    // Flink's first and last watermarks are the ends of long.
    BigDecimal number = cell.length() >= 19 ? cell.number() : null;
    if (number != null && number.compareTo(NO_WATERMARK) <= 0) {
      return Instants.NONE;
    }
    return number != null && number.compareTo(LAST_WATERMARK) == 0 ? Instants.LATEST : cell.time();
  }

  private static BigDecimal number(Field cell) throws UnreadableException {
    BigDecimal number = cell.number();
    if (number == null) {
      byte first = cell.bytes()[cell.from()];
      boolean numeric = first == '-' || (first >= '0' && first <= '9');
      String limit = numeric ? " of at most " + Digits.MOST_DIGITS + " digits" : "";
      throw new UnreadableException(Code.NOT_A_NUMBER, cell + " is not a number" + limit + ".");
    }
    return number;
  }

  private static boolean isTrue(Field cell) throws UnreadableException {
    return switch (cell.text().strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1", "1.0" -> true;
      case "false", "f", "no", "n", "0", "0.0" -> false;
      default -> throw new UnreadableException(cell + " is neither true nor false.");
    };
  }
}
