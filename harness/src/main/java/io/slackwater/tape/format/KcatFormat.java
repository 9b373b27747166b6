package io.slackwater.tape.format;

import io.slackwater.decode.Field;
import io.slackwater.message.Printable;
import io.slackwater.message.UnreadableException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code kcat -J}, and the tapes of {@code record}, which add a header line and arrival times. */
final class KcatFormat implements Format {
  private static final String SCHEMA_NAME = "slackwater.tape/";
  private static final String SCHEMA_READ = SCHEMA_NAME + 1;

  private static final List<String> MEMBERS =
      List.of(
          "topic",
          "partition",
          "offset",
          "tstype",
          "ts",
          "headers",
          "key",
          "key_base64",
          "payload",
          "payload_base64",
          "payload_error",
          "arrival",
          "schema",
          "partitions");
  private static final int TOPIC = MEMBERS.indexOf("topic");
  private static final int PARTITION = MEMBERS.indexOf("partition");
  private static final int OFFSET = MEMBERS.indexOf("offset");
  private static final int TIME_TYPE = MEMBERS.indexOf("tstype");
  private static final int TIME = MEMBERS.indexOf("ts");
  private static final int HEADERS = MEMBERS.indexOf("headers");
  private static final int KEY = MEMBERS.indexOf("key");
  private static final int KEY_BASE64 = MEMBERS.indexOf("key_base64");
  private static final int PAYLOAD = MEMBERS.indexOf("payload");
  private static final int PAYLOAD_BASE64 = MEMBERS.indexOf("payload_base64");
  private static final int PAYLOAD_ERROR = MEMBERS.indexOf("payload_error");
  private static final int ARRIVAL = MEMBERS.indexOf("arrival");
  private static final int SCHEMA = MEMBERS.indexOf("schema");
  private static final int PARTITIONS = MEMBERS.indexOf("partitions");

  @Override
  public String name() {
    return "kcat";
  }

  @Override
  public boolean recognises(Head head) {
    var json = new JsonEnvelope(MEMBERS);
    return json.opens(
        head, () -> isHeader(json) || (json.has(TOPIC) && json.has(OFFSET) && hasPayload(json)));
  }

  @Override
  public Dialect open(Head head, Hints hints) {
    var header = new JsonEnvelope(MEMBERS);
    var partitions = new ArrayList<String>();
    if (header.opens(head, () -> isHeader(header))) {
      header.tree(PARTITIONS).forEach(partition -> partitions.add(partition.asText()));
    }
    return Dialect.of(
        JsonFraming.of(head),
        decoder -> new JsonEnvelope(MEMBERS).parser(KcatFormat::read, decoder),
        partitions);
  }

  private static @Nullable DumpedMessage read(JsonEnvelope json) throws UnreadableException {
    if (isHeader(json)) {
      String schema = json.cell(SCHEMA).text();
      if (!schema.equals(SCHEMA_READ)) {
        throw UnreadableException.stoppingTape(
            "this tape is %s, and this version reads %s.\nUse a newer Slackwater."
                .formatted(Printable.quoted(schema), SCHEMA_READ));
      }
      return null;
    }
    if (json.has(PAYLOAD_ERROR)) {
      throw new UnreadableException("kcat could not decode it: " + json.cell(PAYLOAD_ERROR) + ".");
    }
    if (!hasPayload(json)) {
      throw new UnreadableException("not a message as kcat -J prints it: it has no payload.");
    }
    Field type = json.cell(TIME_TYPE);
    return new DumpedMessage(
        json.cell(TOPIC).text(),
        json.number(PARTITION),
        json.number(OFFSET),
        json.number(TIME),
        !type.isEmpty() && type.bytes()[type.from()] == 'c',
        json.number(ARRIVAL),
        bytes(json, KEY, KEY_BASE64),
        bytes(json, PAYLOAD, PAYLOAD_BASE64),
        () -> json.headers(HEADERS));
  }

  private static byte @Nullable [] bytes(JsonEnvelope json, int text, int base64)
      throws UnreadableException {
    Field encoded = json.cell(base64);
    try {
      return encoded.isEmpty() ? json.bytes(text) : Base64.getDecoder().decode(encoded.text());
    } catch (IllegalArgumentException e) {
      throw new UnreadableException(encoded + " is not Base64.");
    }
  }

  private static boolean isHeader(JsonEnvelope json) {
    return json.has(SCHEMA) && json.cell(SCHEMA).text().startsWith(SCHEMA_NAME);
  }

  private static boolean hasPayload(JsonEnvelope json) {
    return json.has(PAYLOAD) || json.has(PAYLOAD_BASE64);
  }
}
