package io.slackwater.tape.format;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.slackwater.decode.Encoding;
import io.slackwater.decode.FieldMapping;
import io.slackwater.decode.KafkaFields;
import io.slackwater.decode.MessageDecoder;
import io.slackwater.decode.RoleFields;
import io.slackwater.decode.field.Field;
import io.slackwater.decode.field.FieldSelection;
import io.slackwater.decode.field.StoredTypes;
import io.slackwater.decode.field.Utf8;
import io.slackwater.event.Role;
import io.slackwater.message.Printable;
import io.slackwater.message.UnreadableException;
import io.slackwater.settings.Settings;
import io.slackwater.tape.format.JsonEnvelope.Member;
import io.slackwater.tape.format.RecordSource.Cursor;
import io.slackwater.tape.format.RecordSource.Found;
import io.slackwater.time.Timestamps;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records of any format that each wrap a Kafka message in members such as key, value, offset and
 * timestamp, as consoles export and as sinks write. They are read as a dump of those messages.
 */
public final class MessageExport {
  private static final int RECORDS_TRIED = 20;
  private static final Pattern AROUND_VALUE =
      Pattern.compile("(?is)(?:topic|partition|offset|timestamp|key|headers)(?:\\..*)?");
  private static final Pattern SHOWS_TIME =
      Pattern.compile("(?i)\\d{10}|\\d[:/-]\\d\\d?[:/-]\\d|time|\"ts\"|\"20\\d\\d|\\[20\\d\\d,");
  private static final Pattern LIKELY = Pattern.compile("\"(?i:offset\"|value\" ?: ?\"?\\{)");

  private MessageExport() {}

  /** A path into the wrapping record, as a path into its message. */
  public static String inMessage(String path) {
    if (!AROUND_VALUE.matcher(path).matches()) {
      return path.replaceFirst("(?i)^(?:value|content)\\.", "");
    }
    int end = (path + ".").indexOf('.');
    return KafkaFields.PREFIX
        + path.substring(0, end).toLowerCase(Locale.ROOT)
        + path.substring(end);
  }

  /** The same dialect, unless the file turns out to be an export. */
  static Dialect unwrapped(Dialect plain, Head head, Format.Hints hints) {
    boolean likely =
        plain.columns().isEmpty()
            ? head.lines().stream().anyMatch(LIKELY.asPredicate())
            : Stream.of("offset", "value")
                .allMatch(name -> plain.columns().stream().anyMatch(name::equalsIgnoreCase));
    List<String> members = likely ? members(plain, head.input(), hints) : List.of();
    if (members.isEmpty()) {
      return plain;
    }
    if (readsWrapper(hints.fields(), members)) {
      return plain.withNotice(
          "Each record wraps a Kafka message, but is read as it stands, since one of its other fields is used.");
    }
    RecordSource.Opener opener = plain.opener();
    return new Dialect(
        (file, fingerprint, whole) -> new Source(opener.open(file, fingerprint, true)),
        plain.firstLine(),
        List.of(),
        StoredTypes.NONE,
        List.of(),
        null,
        null,
        members,
        List.of("Each record wraps a Kafka message, so fields are read from its value."));
  }

  /** The members of the first record that wraps a message; none if no early one does. */
  private static List<String> members(Dialect plain, InputFile file, Format.Hints hints) {
    var json = new JsonEnvelope(FieldSelection::loosely);
    try (RecordSource source = plain.opener().open(file, Fingerprint.unused(), true)) {
      Cursor cursor = source.cursor(withNoFields());
      boolean any = cursor.nextBlock();
      for (int tried = 0; any && tried < RECORDS_TRIED && cursor.next(); tried++) {
        try {
          if (read(cursor, json) == Found.FIELDS && isMessage(json, hints)) {
            return new ObjectMapper()
                .readTree(cursor.value())
                .propertyStream()
                .map(Map.Entry::getKey)
                .toList();
          }
        } catch (UnreadableException | IOException e) {
          // It says nothing of the file, and is rejected later.
        }
      }
    }
    return List.of();
  }

  // A plain event may have the same members. Its value is then a number, a word, or holds no time.
  private static boolean isMessage(JsonEnvelope json, Format.Hints hints) {
    Field value = json.cell(Member.VALUE);
    long others =
        Stream.of(Member.KEY, Member.TIMESTAMP, Member.PARTITION, Member.TOPIC)
            .filter(json::has)
            .count();
    if (value.isEmpty()
        || others < (json.number(Member.OFFSET) < 0 ? 3 : 1)
        || (!json.cell(Member.PARTITION).isEmpty() && json.number(Member.PARTITION) < 0)) {
      return false;
    }
    if (value.text().strip().startsWith("{")) {
      return SHOWS_TIME.matcher(value.text()).find()
          || hints.fields().mapping().demands(Role.EVENT_TIME);
    }
    return Utf8.looksBinary(value.bytes(), value.from(), value.to())
        || json.base64Value(Encoding.JSON) != null
        || (value.number() == null && hints.schemas().encoding().isBinary());
  }

  /** Whether a field is named, or a time found, in a part of the record that is no message's. */
  private static boolean readsWrapper(RoleFields fields, List<String> members) {
    for (int i = 0; i < members.size(); i++) {
      String member = members.get(i);
      if (fields.bindColumn("", i + 1) != null) {
        return true;
      }
      if (!AROUND_VALUE.matcher(member).matches()
          && ((fields.leadsOn(member) && !member.matches("(?i)value|content"))
              || fields.roles(fields.bind(member, 1)).stream()
                  .anyMatch(
                      role ->
                          Role.TIMES.contains(role)
                              || (role != Role.VALUE && fields.mapping().demands(role))))) {
        return true;
      }
    }
    return false;
  }

  private static Found read(Cursor records, JsonEnvelope json) throws UnreadableException {
    Found found = records.decode();
    byte[] record = found == Found.FIELDS ? records.value() : null;
    return record == null || json.read(record, 0, record.length) ? found : Found.NOTHING;
  }

  private static MessageDecoder withNoFields() {
    FieldMapping mapping = FieldMapping.from(Settings.EMPTY);
    for (Role role : Role.values()) {
      mapping = mapping.without(role);
    }
    return new MessageDecoder(mapping, Encoding.JSON);
  }

  private record Source(RecordSource records) implements RecordSource {
    @Override
    public Cursor cursor(MessageDecoder decoder) {
      return new MessageCursor(records.cursor(withNoFields()), decoder);
    }

    @Override
    public void close() {
      records.close();
    }
  }

  private static final class MessageCursor extends ForwardingCursor {
    private final JsonEnvelope json = new JsonEnvelope(FieldSelection::loosely);
    private final MessageDecoder decoder;

    private final Timestamps timestamps;
    private @Nullable DumpedMessage message;

    MessageCursor(Cursor records, MessageDecoder decoder) {
      super(records);
      this.decoder = decoder;

      // A unit that was given is for the value's times.
      Timestamps given =
          decoder.roles().mapping().timestamps(Role.ARRIVAL_TIME, KafkaFields.TIMESTAMP);
      this.timestamps = new Timestamps(given.zone(), given.pattern(), null, given.dayOrder());
    }

    @Override
    public Found decode() throws UnreadableException {
      message = null;
      Found found = read(inner, json);
      if (found != Found.FIELDS) {
        return found;
      }
      if (!json.has(Member.OFFSET) && !json.has(Member.VALUE)) {
        throw new UnreadableException("unlike the others, it wraps no message: it has no value.");
      }
      byte[] decoded = json.base64Value(decoder.encoding());
      message =
          new DumpedMessage(
              json.cell(Member.TOPIC).text(),
              json.number(Member.PARTITION),
              json.number(Member.OFFSET),
              timestampMillis(),
              json.cell(Member.TIMESTAMP_TYPE).text().matches("(?i)create.*|0"),
              -1,
              json.key(decoded != null),
              decoded != null || json.cell(Member.VALUE).isMissing()
                  ? decoded
                  : json.bytes(Member.VALUE),
              () -> json.headers(Member.HEADERS));
      return message.readInto(decoder);
    }

    @Override
    public @Nullable DumpedMessage message() {
      return message;
    }

    private long timestampMillis() throws UnreadableException {
      Field cell = json.cell(Member.TIMESTAMP);
      try {
        return timestamps.read(cell.bytes(), cell.from(), cell.to());
      } catch (UnreadableException e) {
        if (e.stopsTape()) {
          throw e.about("its timestamp " + Printable.quoted(cell.text()));
        }
        return -1;
      }
    }
  }
}
