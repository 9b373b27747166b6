package io.slackwater.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParseException;
import io.slackwater.decode.Encoding;
import io.slackwater.decode.ForeignFraming;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.decode.field.StoredTypes;
import io.slackwater.message.Printable;
import io.slackwater.message.UnreadableException;
import io.slackwater.runner.MessageReader;
import io.slackwater.tape.TapeMessages;
import java.io.CharConversionException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * How a source table reads its tape. Where the tape has the bytes that the script's format expects,
 * that format reads them. Otherwise the tape's fields go to Flink's JSON format, by name.
 */
final class TableFormat implements MessageReader.Rewriter {
  private static final Set<String> OF_JSON =
      Set.of("json", "debezium-json", "canal-json", "maxwell-json", "ogg-json");
  private static final Set<String> OF_BYTES = Set.of("csv", "avro", "raw");

  private static final Pattern DDL = Pattern.compile("\"isDdl\"\\s*:\\s*true");

  private final Map<String, String> written;
  private final Map<String, String> options = new HashMap<>();
  private final Encoding encoding;
  private final StoredTypes storedTypes;
  private final boolean hasKeys;
  private final boolean ignoresDdl;
  private @Nullable ColumnMatcher values;
  private @Nullable ColumnMatcher keys;

  /** {@code tape} is null if the table has none. */
  TableFormat(ResolvedCatalogTable table, TapeMessages.@Nullable Values tape) {
    this.written = table.getOptions();
    this.encoding = tape == null ? Encoding.JSON : tape.encoding();
    this.storedTypes = tape == null ? StoredTypes.NONE : tape.storedTypes();
    this.hasKeys = tape != null && tape.areMessages();
    var row = (RowType) table.getResolvedSchema().toPhysicalRowDataType().getLogicalType();
    String prefix = written.containsKey("format") ? "" : "value.";
    boolean capturesChanges = written.getOrDefault("connector", "").endsWith("-cdc");
    String format = written.getOrDefault(prefix + "format", capturesChanges ? "debezium" : "");
    this.ignoresDdl = Boolean.parseBoolean(written.get(prefix + "canal-json.ignore-parse-errors"));
    options.put("connector", isUpsert() ? "upsert-kafka" : "kafka");
    if (tape != null && reads(format, tape)) {
      keep(prefix + "format", prefix + format + ".");
    } else if (format.startsWith("debezium") && tape != null && !tape.areRows()) {
      useJson("value.", "debezium-json");
      values =
          new ColumnMatcher(
              RowType.of(new LogicalType[] {row, row}, new String[] {"before", "after"}), "");
    } else {
      useJson("value.", "json");
      values = new ColumnMatcher(row, "");
    }
    // The other decoder passes over some values that it cannot parse with no sign at all.
    options.remove(prefix + "json.decode.json-parser.enabled");
    String keyFormat = written.get("key.format");
    if (keyFormat != null) {
      keep("key.fields", "value.fields-include");
      if (tape != null && hasKeys && reads(keyFormat, tape)) {
        keep("key.format", "key." + keyFormat + ".");
      } else {
        useJson("key.", "json");
        keys = new ColumnMatcher(row, written.getOrDefault("key.fields-prefix", ""));
      }
    }
  }

  boolean isUpsert() {
    return written.getOrDefault("connector", "").startsWith("upsert-");
  }

  /** For Flink's Kafka table. */
  Map<String, String> options() {
    return options;
  }

  /** Whether the script's own format reads the values. */
  boolean isOwn() {
    return values == null;
  }

  /** The columns for which no record so far had a field. */
  List<String> unmatched() {
    return values == null
        ? List.of()
        : values.unmatched().stream().filter(this::isOfValue).toList();
  }

  /** As {@link ColumnMatcher#suggestionFor}, for the first of those. */
  String suggestion() {
    return values == null ? "" : values.suggestionFor(unmatched().get(0));
  }

  @Override
  public KafkaMessage apply(KafkaMessage message) throws IOException, UnreadableException {
    byte[] key = message.key();
    byte[] value =
        message.value() != null && isIgnoredDdl(message.value()) ? null : message.value();
    if (keys != null && hasKeys && key != null) {
      key = keys.match(encoding.key(message), encoding.storedTypes(message, true));
    } else if (keys != null && value != null) {
      key = matched(keys, message);
    }
    if (values != null && value != null) {
      value = matched(values, message);
    }
    return new KafkaMessage(
        message.topic(),
        message.partition(),
        message.offset(),
        message.timestampMillis(),
        key,
        value,
        message.headers());
  }

  private byte[] matched(ColumnMatcher columns, KafkaMessage message)
      throws IOException, UnreadableException {
    try {
      return columns.match(
          encoding.value(message), hasKeys ? encoding.storedTypes(message, false) : storedTypes);
    } catch (JsonParseException | CharConversionException | UnreadableException e) {
      throw ForeignFraming.explaining(message, new UnreadableException(Printable.cause(e, 200)));
    }
  }

  // Canal's format fails on any DDL but CREATE, so a script ignores parse errors to pass over it.
  private boolean isIgnoredDdl(byte[] value) {
    return ignoresDdl && DDL.matcher(new String(value, UTF_8)).find();
  }

  private boolean isOfValue(String column) {
    return !"EXCEPT_KEY".equalsIgnoreCase(written.get("value.fields-include"))
        || !(isUpsert()
            || List.of(written.getOrDefault("key.fields", "").split(";")).contains(column));
  }

  private static boolean reads(String format, TapeMessages.Values tape) {
    return OF_JSON.contains(format)
        ? !tape.areRows()
        : OF_BYTES.contains(format) && tape.areMessages();
  }

  private void keep(String... prefixes) {
    written.forEach(
        (key, value) -> {
          if (Stream.of(prefixes).anyMatch(key::startsWith)) {
            options.put(key, value);
          }
        });
  }

  private void useJson(String prefix, String format) {
    options.put(prefix + "format", format);
    options.put(prefix + format + ".timestamp-format.standard", "ISO-8601");
  }
}
