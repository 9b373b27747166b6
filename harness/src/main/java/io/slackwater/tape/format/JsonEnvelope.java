package io.slackwater.tape.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slackwater.decode.Field;
import io.slackwater.decode.FieldSelection;
import io.slackwater.decode.Fields;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.decode.MessageDecoder;
import io.slackwater.decode.json.JsonDecoder;
import io.slackwater.message.UnreadableException;
import io.slackwater.time.Digits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The top-level members of a JSON object that describes a Kafka message. */
final class JsonEnvelope {
  private static final int RECORDS_TRIED = 20;

  private final Fields row;
  private final JsonRecords records;

  /** What the tools call the parts of a message. */
  enum Member {
    TOPIC,
    PARTITION,
    OFFSET,
    TSTYPE,
    TS,
    TIMESTAMP,
    ARRIVAL,
    HEADERS,
    KEY,
    KEY_BASE64,
    PAYLOAD,
    PAYLOAD_BASE64,
    PAYLOAD_ERROR,
    VALUE,
    VALUE_SIZE,
    SCHEMA,
    PARTITIONS
  }

  JsonEnvelope() {
    this.row =
        new Fields(
            FieldSelection.exactly(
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
        .anyMatch(span -> isReadable(head, span) && test.getAsBoolean());
  }

  /** Finds the message, if there is one, in the members of the latest record. */
  interface Message {
    @Nullable DumpedMessage of(JsonEnvelope json) throws UnreadableException;
  }

  RecordParser parser(Message message, MessageDecoder decoder) {
    return new DumpParser(
        (bytes, from, to) -> read(bytes, from, to) ? message.of(this) : null, decoder);
  }

  /** Returns false if the record is only a gap between objects. */
  private boolean read(byte[] bytes, int from, int to) throws UnreadableException {
    return records.parse(bytes, from, to, true) == RecordSource.Found.FIELDS;
  }

  @SuppressWarnings("EnumOrdinal") // The fields were selected in this order.
  Field cell(Member member) {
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
        : Arrays.copyOfRange(cell.bytes(), cell.from(), cell.to());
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
          item.isObject()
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

  private boolean isReadable(Head head, Head.Span span) {
    try {
      return read(head.bytes(), span.from(), span.to());
    } catch (UnreadableException e) {
      return false;
    }
  }

  private static KafkaMessage.Header header(String name, JsonNode value) {
    boolean absent = value.isNull() || value.isMissingNode();
    return new KafkaMessage.Header(name, absent ? null : value.asText().getBytes(UTF_8));
  }

  /** Loaded on first use, since most tapes never need it. */
  private static final class Trees {
    static final ObjectMapper MAPPER = new ObjectMapper();
  }
}
