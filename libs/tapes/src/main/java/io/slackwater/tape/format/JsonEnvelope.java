package io.slackwater.tape.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slackwater.decode.Encoding;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.decode.field.Field;
import io.slackwater.decode.field.FieldSelection;
import io.slackwater.decode.field.Fields;
import io.slackwater.decode.field.Utf8;
import io.slackwater.decode.json.EmbeddedJson;
import io.slackwater.decode.json.JsonDecoder;
import io.slackwater.message.UnreadableException;
import io.slackwater.time.Digits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The top-level members of a JSON object that describes a Kafka message. */
final class JsonEnvelope {
  private static final int RECORDS_TRIED = 20;

  private final Fields row;
  private final JsonRecords records;

  /** Whether the latest record was read with a character for each byte. */
  private boolean widened;

  /** What the tools call the parts of a message. */
  enum Member {
    TOPIC,
    PARTITION,
    PARTITION_ID,
    OFFSET,
    TSTYPE,
    TS,
    TIMESTAMP,
    TIMESTAMP_TYPE,
    ARRIVAL,
    HEADERS,
    KEY,
    KEY_BASE64,
    PAYLOAD,
    PAYLOAD_BASE64,
    PAYLOAD_ERROR,
    VALUE,
    CONTENT,
    VALUE_SIZE,
    SCHEMA,
    SCHEMAS,
    SCHEMA_SETTINGS,
    STORED_BYTES,
    PARTITIONS
  }

  JsonEnvelope() {
    this(FieldSelection::exactly);
  }

  JsonEnvelope(Function<List<String>, FieldSelection> spelling) {
    this.row =
        new Fields(
            spelling.apply(
                Arrays.stream(Member.values())
                    .map(each -> each.name().toLowerCase(Locale.ROOT))
                    .toList()));
    this.records = new JsonRecords(new JsonDecoder(row), false, false);
  }

  /** Whether one of the file's first objects passes the test. */
  boolean opens(Head head, BooleanSupplier test) {
    if (!JsonFormat.isJson(head)) {
      return false;
    }
    return head.records(JsonFraming.of(head), 0, RECORDS_TRIED).stream()
        .anyMatch(span -> isReadable(head.bytes(), span.from(), span.to()) && test.getAsBoolean());
  }

  /** Finds the message, if there is one, in the members of the latest record. */
  interface Message {
    @Nullable DumpedMessage of(JsonEnvelope json) throws UnreadableException;
  }

  DumpParser.Printing printing(Message message) {
    return (bytes, from, to) -> read(bytes, from, to) ? message.of(this) : null;
  }

  /** Returns false if the record is only a gap between objects. */
  boolean read(byte[] bytes, int from, int to) throws UnreadableException {
    // kcat prints binary keys, values and headers into its strings as they are.
    widened = !Utf8.isValid(bytes, from, to);
    if (widened) {
      byte[] text = new String(bytes, from, to - from, ISO_8859_1).getBytes(UTF_8);
      return records.parse(text, 0, text.length, true) == RecordSource.Found.FIELDS;
    }
    return records.parse(bytes, from, to, true) == RecordSource.Found.FIELDS;
  }

  /** Redpanda's console says partitionID, and Kafka UI's API says content for the value. */
  Field cell(Member member) {
    Field cell = spelled(member);
    return cell.isPresent()
        ? cell
        : switch (member) {
          case PARTITION -> spelled(Member.PARTITION_ID);
          case VALUE -> has(Member.TIMESTAMP_TYPE) ? spelled(Member.CONTENT) : cell;
          default -> cell;
        };
  }

  @SuppressWarnings("EnumOrdinal") // The fields were selected in this order.
  private Field spelled(Member member) {
    return row.cell(member.ordinal());
  }

  boolean has(Member member) {
    return cell(member).isPresent();
  }

  /** Null if the member is null or absent. */
  byte @Nullable [] bytes(Member member) {
    Field cell = cell(member);
    return cell.kind() == Field.Kind.NULL
        ? null
        : widened
            ? cell.text().getBytes(ISO_8859_1)
            : Arrays.copyOfRange(cell.bytes(), cell.from(), cell.to());
  }

  /** What the value spells in Base64, if that is JSON or has a schema; else null. */
  byte @Nullable [] base64Value(Encoding encoding) {
    Field value = cell(Member.VALUE);
    byte[] decoded =
        value.isEmpty() || value.bytes()[value.from()] == '{'
            ? null
            : EmbeddedJson.base64(requireNonNull(bytes(Member.VALUE)));
    return decoded != null && (encoding.isBinary() || decoded[0] == 0 || decoded[0] == '{')
        ? decoded
        : null;
  }

  /**
   * Tools that encode the value mostly do the key too, but many a plain key is Base64 by chance.
   */
  byte @Nullable [] key(boolean valueIsBase64) {
    byte[] key = bytes(Member.KEY);
    byte[] decoded =
        valueIsBase64 && key != null && key.length % 4 == 0 ? EmbeddedJson.base64(key) : null;
    return decoded != null
            && decoded.length > 0
            && (decoded[0] == 0 || Utf8.isValid(decoded, 0, decoded.length))
        ? decoded
        : key;
  }

  /** A whole number, or -1. */
  long number(Member member) {
    Field cell = cell(member);
    return Math.max(-1, Digits.whole(cell.bytes(), cell.from(), cell.to()));
  }

  /** Reads names and values in turn, objects of a key and a value, or one object of them all. */
  List<KafkaMessage.Header> headers(Member member) {
    JsonNode all = tree(member);
    var headers = new ArrayList<KafkaMessage.Header>();
    all.properties().forEach(pair -> headers.add(header(pair.getKey(), pair.getValue())));
    int next = 0;
    while (all.isArray() && next < all.size()) {
      JsonNode item = all.path(next++);
      headers.add(
          item.has("value_base64")
              ? new KafkaMessage.Header(
                  item.path("key").asText(),
                  EmbeddedJson.base64(item.path("value_base64").asText().getBytes(UTF_8)))
              : item.isObject()
                  ? header(item.path("key").asText(), item.path("value"))
                  : header(item.asText(), all.path(next++)));
    }
    return headers;
  }

  JsonNode tree(Member member) {
    try {
      return Trees.MAPPER.readTree(cell(member).text());
    } catch (JsonProcessingException onlyText) {
      return Trees.MAPPER.missingNode();
    }
  }

  boolean isReadable(byte[] bytes, int from, int to) {
    try {
      return read(bytes, from, to);
    } catch (UnreadableException e) {
      return false;
    }
  }

  private KafkaMessage.Header header(String name, JsonNode value) {
    boolean absent = value.isNull() || value.isMissingNode();
    return new KafkaMessage.Header(
        name, absent ? null : value.asText().getBytes(widened ? ISO_8859_1 : UTF_8));
  }

  /** Loaded on first use, since most tapes never need it. */
  private static final class Trees {
    static final ObjectMapper MAPPER = new ObjectMapper();
  }
}
