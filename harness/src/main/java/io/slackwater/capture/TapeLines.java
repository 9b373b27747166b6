package io.slackwater.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.decode.MissingSchemas;
import io.slackwater.decode.field.Utf8;
import io.slackwater.decode.json.JsonText;
import io.slackwater.decode.schema.Schemas;
import io.slackwater.decode.schema.WriterSchema;
import io.slackwater.kafka.KafkaDecoding;
import io.slackwater.message.Notices;
import io.slackwater.message.RunFailedException;
import io.slackwater.message.Words;
import io.slackwater.time.Instants;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/** Writes {@code slackwater.tape/1}: a header, then each message in the style of kcat -J. */
final class TapeLines {
  private static final String FORMAT = "slackwater.tape/1";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final OutputStream out;
  private final TapeContents contents;
  private final Notices notices;
  private final @Nullable FieldFilter filter;
  private final MissingSchemas missing = new MissingSchemas();
  private long unknown;
  private final Set<WriterSchema> storedSchemas = new HashSet<>();
  private boolean lacksSchemas;

  TapeLines(OutputStream out, TapeContents contents, Notices notices) {
    this.out = out;
    this.contents = contents;
    this.notices = notices;
    this.filter =
        contents.onlyMapped() == null
            ? null
            : new FieldFilter(contents.onlyMapped(), contents.schemas(), notices);
  }

  /** {@code storedBytes} is what a message takes in Kafka, if that is known. */
  void header(String topic, int partitions, OptionalDouble storedBytes) throws IOException {
    line(
        json -> {
          json.writeStringField("schema", FORMAT);
          json.writeStringField("topic", topic);
          json.writeFieldName("partitions");
          json.writeArray(IntStream.range(0, partitions).toArray(), 0, partitions);
          if (storedBytes.isPresent()) {
            json.writeNumberField("stored_bytes", Math.ceil(storedBytes.getAsDouble() * 10) / 10);
          }
          if (!contents.schemaSettings().isEmpty()) {
            json.writeFieldName("schema_settings");
            JSON.writeValue(json, contents.schemaSettings());
          }
        });
  }

  /** {@code arrivalMillis} is {@link Instants#NONE} for a message from the topic's past. */
  void message(ConsumerRecord<byte[], byte[]> record, long arrivalMillis) throws IOException {
    KafkaMessage whole = KafkaDecoding.message(record);
    KafkaMessage message = filter == null ? whole : filter.reduce(whole);
    if (contents.schemas().isBinary() && whole.value() != null) {
      WriterSchema schema = contents.schemas().neededBy(whole, false);
      note(schema == null && Schemas.namesSchema(whole), whole);
      if (filter == null) {
        store(schema);
      }
    }
    if (filter == null) {
      store(contents.schemas().neededBy(whole, true));
      lacksSchemas |= !contents.schemas().isBinary() && Schemas.looksFramed(whole);
    }
    line(
        json -> {
          json.writeStringField("topic", message.topic());
          json.writeNumberField("partition", message.partition());
          json.writeNumberField("offset", message.offset());
          if (message.timestampMillis() != Instants.NONE) {
            json.writeStringField(
                "tstype",
                record.timestampType() == TimestampType.LOG_APPEND_TIME ? "logappend" : "create");
            json.writeNumberField("ts", message.timestampMillis());
          }
          if (arrivalMillis != Instants.NONE) {
            json.writeNumberField("arrival", arrivalMillis);
          }
          writeHeaders(json, message.headers());
          JsonText.bytes(json, "key", "key_base64", message.key());
          JsonText.bytes(json, "payload", "payload_base64", message.value());
        });
  }

  /** Call it after the last message. */
  void finish() {
    if (filter != null) {
      filter.finish();
    }
    if (unknown > 0) {
      notices.warn(
          "the registry gave no schema for %s, which a replay will reject."
              .formatted(Words.count(unknown, "value")));
    }
    if (lacksSchemas) {
      notices.warn(
          "values seem to be framed by a schema registry. With --schema-registry URL, the tape\nwould hold their schemas. As it is, every replay needs that flag.");
    }
  }

  void flush() throws IOException {
    out.flush();
  }

  private void note(boolean isUnknown, KafkaMessage message) {
    if (!isUnknown) {
      missing.found();
      return;
    }
    unknown++;
    if (missing.missed()) {
      throw new RunFailedException(
          "%s, up to offset %d of partition %d.\nCheck --schema-registry, and that its user may read the topic's subject. Without the flag, values are recorded as they are."
              .formatted(missing.inARow(message.topic()), message.offset(), message.partition()));
    }
  }

  private void store(@Nullable WriterSchema schema) throws IOException {
    if (schema != null && storedSchemas.add(schema)) {
      line(
          json -> {
            json.writeStringField("schema", FORMAT);
            json.writeFieldName("schemas");
            JSON.writeValue(json, List.of(schema));
          });
    }
  }

  private static void writeHeaders(JsonGenerator json, List<KafkaMessage.Header> headers)
      throws IOException {
    if (headers.isEmpty()) {
      return;
    }
    json.writeArrayFieldStart("headers");
    for (KafkaMessage.Header header : headers) {
      byte[] value = header.value();
      if (value == null || Utf8.isValid(value, 0, value.length)) {
        json.writeString(header.name());
        json.writeString(value == null ? null : new String(value, UTF_8));
      } else {
        json.writeStartObject();
        json.writeStringField("key", header.name());
        json.writeBinaryField("value_base64", value);
        json.writeEndObject();
      }
    }
    json.writeEndArray();
  }

  private void line(JsonText.Fields fields) throws IOException {
    out.write((JsonText.object(fields) + "\n").getBytes(UTF_8));
  }
}
