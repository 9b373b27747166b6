package io.slackwater.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.decode.TextEncoding;
import io.slackwater.kafka.KafkaDecoding;
import io.slackwater.output.JsonText;
import io.slackwater.time.Instants;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/** Writes {@code slackwater.tape/1}: a header, then each message in the style of kcat -J. */
final class TapeLines {
  private final OutputStream out;
  private final @Nullable FieldFilter filter;

  /** With {@code filter}, a message keeps only its mapped fields. */
  TapeLines(OutputStream out, @Nullable FieldFilter filter) {
    this.out = out;
    this.filter = filter;
  }

  void header(String topic, int partitions) throws IOException {
    line(
        json -> {
          json.writeStringField("schema", "slackwater.tape/1");
          json.writeStringField("topic", topic);
          json.writeFieldName("partitions");
          json.writeArray(IntStream.range(0, partitions).toArray(), 0, partitions);
        });
  }

  /** {@code arrivalMillis} is {@link Instants#NONE} for a message from the topic's past. */
  void message(ConsumerRecord<byte[], byte[]> record, long arrivalMillis) throws IOException {
    KafkaMessage whole = KafkaDecoding.message(record);
    KafkaMessage message = filter == null ? whole : filter.reduce(whole);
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
  }

  void flush() throws IOException {
    out.flush();
  }

  private static void writeHeaders(JsonGenerator json, List<KafkaMessage.Header> headers)
      throws IOException {
    if (headers.isEmpty()) {
      return;
    }
    json.writeArrayFieldStart("headers");
    for (KafkaMessage.Header header : headers) {
      json.writeString(header.name());
      json.writeString(text(header.value()));
    }
    json.writeEndArray();
  }

  // As the job reads a header, so that both find the same text in a binary one.
  private static @Nullable String text(byte @Nullable [] bytes) {
    return bytes == null ? null : TextEncoding.text(bytes, 0, bytes.length);
  }

  private void line(JsonText.Fields fields) throws IOException {
    out.write((JsonText.object(fields) + "\n").getBytes(UTF_8));
  }
}
