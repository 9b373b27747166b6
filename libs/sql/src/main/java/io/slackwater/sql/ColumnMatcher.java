package io.slackwater.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.slackwater.decode.field.DecimalMark;
import io.slackwater.decode.field.Names;
import io.slackwater.decode.field.StoredTypes;
import io.slackwater.decode.json.ConnectJson;
import io.slackwater.decode.json.Spellings;
import io.slackwater.message.Paragraphs;
import io.slackwater.message.Printable;
import io.slackwater.message.Suggestions;
import io.slackwater.message.UnreadableException;
import io.slackwater.time.Digits;
import io.slackwater.time.Timestamps;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.regex.Pattern;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.DateType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimestampType;

/** Gives a record's fields the names and spellings in which Flink's JSON format expects a row. */
final class ColumnMatcher {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final Pattern TIMESTAMP = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT.*");

  private final RowType columns;
  private final String prefix;
  private final Set<String> unmatched;
  private volatile List<String> spareFields = List.of();

  /** {@code prefix} is left off the names of the columns that have it, as a Kafka key's are. */
  ColumnMatcher(RowType columns, String prefix) {
    this.columns = columns;
    this.prefix = prefix;
    this.unmatched = new CopyOnWriteArraySet<>(columns.getFieldNames());
  }

  List<String> unmatched() {
    return List.copyOf(unmatched);
  }

  /** A sentence that names the field which a column may have been meant for, or nothing. */
  String suggestionFor(String column) {
    return Suggestions.didYouMean(column, spareFields);
  }

  byte[] match(byte[] json, StoredTypes stored) throws IOException, UnreadableException {
    JsonNode whole = JSON.readTree(json);
    if (!((columns.getFieldNames().contains("payload") ? whole : ConnectJson.payload(whole))
        instanceof ObjectNode record)) {
      throw new IOException("it is not a record with fields");
    }
    // What is no column stays, since Debezium's format reads what surrounds the row.
    ObjectNode row = NODES.objectNode().setAll(record);
    int matched = 0;
    for (RowType.RowField column : columns.getFields()) {
      String name = column.getName();
      if (name.startsWith(prefix)) {
        String bare = name.substring(prefix.length());
        int number = columns.getFieldIndex(name) + 1;
        String field = fieldName(record, name, bare, Integer.toString(number));
        if (record.has(field)) {
          matched++;
          unmatched.remove(name);
          row.set(bare, converted(record.get(field), stored.of(field), column.getType(), name));
        }
      }
    }
    if (record.size() > matched && spareFields.isEmpty() && !unmatched.isEmpty()) {
      spareFields =
          record.properties().stream()
              .map(Map.Entry::getKey)
              .filter(
                  field ->
                      columns.getFieldNames().stream().noneMatch(name -> Names.alike(field, name)))
              .toList();
    }
    return JSON.writeValueAsBytes(row);
  }

  /** The first of the names, if the record has no such field. */
  private static String fieldName(JsonNode record, String... names) {
    for (String name : names) {
      if (record.has(name)) {
        return name;
      }
    }
    return record.properties().stream()
        .map(Map.Entry::getKey)
        .filter(field -> Names.alike(field, names[0]))
        .findFirst()
        .orElse(names[0]);
  }

  private static JsonNode converted(
      JsonNode field, StoredTypes stored, LogicalType type, String name)
      throws IOException, UnreadableException {
    boolean isText = type.is(LogicalTypeFamily.CHARACTER_STRING);
    if (field.isNull()
        || field.isMissingNode()
        || (!isText && field.isTextual() && field.asText().isBlank())) {
      return NODES.nullNode();
    }
    boolean isTimestamp = field.isTextual() && TIMESTAMP.matcher(field.asText()).matches();
    if (type.is(LogicalTypeFamily.TIMESTAMP)) {
      String utc = DateTimeFormatter.ISO_INSTANT.format(instant(field, name));
      return NODES.textNode(type instanceof TimestampType ? utc.replace("Z", "") : utc);
    }
    if (isTimestamp && type instanceof BigIntType) {
      return NODES.numberNode(storedLong(field, stored, name));
    }
    if (isTimestamp && type instanceof RowType) {
      // As Flink's Protobuf format gives a google.protobuf.Timestamp.
      Instant time = instant(field, name);
      return NODES.objectNode().put("seconds", time.getEpochSecond()).put("nanos", time.getNano());
    }
    if (type instanceof DateType && field.isIntegralNumber()) {
      return NODES.textNode(Spellings.date(field.asInt()));
    }
    if (type.is(LogicalTypeFamily.NUMERIC) && stored.numbers().containsKey(field.asText())) {
      return NODES.numberNode(stored.numbers().get(field.asText()));
    }
    if (type.is(LogicalTypeFamily.NUMERIC) && field.isObject()) {
      BigDecimal number = ConnectJson.variableScale(field.toString());
      return number == null ? field : DecimalNode.valueOf(number);
    }
    if (type.is(LogicalTypeFamily.NUMERIC) && field.isTextual()) {
      // A spreadsheet writes 3.0 for 3, which Flink takes only as a number.
      byte[] text = DecimalMark.plain(field.asText(), stored.decimalMark()).getBytes(UTF_8);
      BigDecimal number = Digits.decimal(text, 0, text.length);
      return number == null ? field : DecimalNode.valueOf(number);
    }
    if (type.is(LogicalTypeFamily.BINARY_STRING)) {
      return NODES.binaryNode(field.asText().getBytes(UTF_8));
    }
    return type.getChildren().isEmpty()
        ? field
        : nested(field.isTextual() ? JSON.readTree(field.asText()) : field, stored, type, name);
  }

  private static JsonNode nested(JsonNode field, StoredTypes stored, LogicalType type, String name)
      throws IOException, UnreadableException {
    if (type instanceof ArrayType array && field.isArray()) {
      ArrayNode elements = NODES.arrayNode();
      for (JsonNode element : field) {
        elements.add(converted(element, stored, array.getElementType(), name));
      }
      return elements;
    }
    ObjectNode members = NODES.objectNode();
    if (type instanceof RowType row && field.isObject()) {
      for (RowType.RowField member : row.getFields()) {
        String own = member.getName();
        String found = fieldName(field, own);
        members.set(own, converted(field.path(found), stored.of(found), member.getType(), own));
      }
    } else if (type instanceof MapType map && field.isObject()) {
      for (Map.Entry<String, JsonNode> entry : field.properties()) {
        members.set(entry.getKey(), converted(entry.getValue(), stored, map.getValueType(), name));
      }
    } else {
      throw new IOException(Printable.quoted(name) + " is no " + type.asSummaryString());
    }
    return members;
  }

  /** Flink's formats give a BIGINT the number as it is stored. Where none is, milliseconds. */
  private static long storedLong(JsonNode field, StoredTypes stored, String name)
      throws UnreadableException {
    if (stored.perSecond() == StoredTypes.MIXED) {
      throw Paragraphs.refusal(
          "The tape stores %s in several units, so a BIGINT column cannot hold it. Make it a TIMESTAMP_LTZ, or replay the files one by one."
              .formatted(Printable.quoted(name)));
    }
    if (stored.perSecond() == 0) {
      return instant(field, name).toEpochMilli();
    }
    Instant exact = Instant.parse(field.asText().replaceFirst("Z?$", "Z"));
    return exact.getEpochSecond() * stored.perSecond()
        + exact.getNano() / (Spellings.NANOS / stored.perSecond());
  }

  private static Instant instant(JsonNode field, String name) throws UnreadableException {
    byte[] text = (field.isValueNode() ? field.asText() : field.toString()).getBytes(UTF_8);
    try {
      return Instant.ofEpochMilli(Timestamps.USUAL.read(text, 0, text.length));
    } catch (UnreadableException e) {
      throw e.about(Printable.quoted(name));
    }
  }
}
