package io.slackwater.tape.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.slackwater.decode.field.Field;
import io.slackwater.decode.field.StoredTypes;
import io.slackwater.message.Printable;
import io.slackwater.message.UnreadableException;
import io.slackwater.tape.StoredSize;
import io.slackwater.tape.format.JsonEnvelope.Member;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** {@code kcat -J}, and the tapes of {@code record}, which add a header line and arrival times. */
final class KcatFormat implements Format {
  private static final String SCHEMA_NAME = "slackwater.tape/";
  private static final String SCHEMA_READ = SCHEMA_NAME + 1;

  @Override
  public boolean recognises(Head head) {
    var json = new JsonEnvelope();
    return json.opens(
        head,
        () ->
            isHeader(json)
                || (json.has(Member.TOPIC) && json.has(Member.OFFSET) && hasPayload(json)));
  }

  @Override
  public Dialect open(Head head, Hints hints) {
    var header = new JsonEnvelope();
    var partitions = new ArrayList<KafkaPlace>();
    boolean recorded = header.opens(head, () -> isHeader(header));
    if (recorded) {
      String topic = header.cell(Member.TOPIC).text();
      header
          .tree(Member.PARTITIONS)
          .forEach(each -> partitions.add(new KafkaPlace(topic, each.asLong(), -1)));
    }
    StoredSchemas schemas =
        recorded && header.has(Member.SCHEMA_SETTINGS)
            ? new StoredSchemas(
                header.tree(Member.SCHEMA_SETTINGS), hints.schemas().bareIfPresent())
            : null;
    double storedBytes =
        recorded && header.has(Member.STORED_BYTES)
            ? NumberUtils.toDouble(header.cell(Member.STORED_BYTES).text())
            : 0;
    Framing framing = JsonFraming.of(head);
    InputFile file = head.input();

    RecordSource.Opener opener =
        TextSource.opener(
            framing,
            0,
            decoder ->
                new DumpParser(new Lines(new JsonEnvelope(), framing, schemas, file), decoder));
    return new Dialect(
        opener,
        1,
        List.of(),
        StoredTypes.NONE,
        partitions,
        schemas,
        storedBytes > 0 ? new StoredSize(storedBytes, StoredSize.Basis.RECORDED) : null,
        List.of(),
        List.of());
  }

  private record Lines(
      JsonEnvelope json, Framing framing, @Nullable StoredSchemas schemas, InputFile file)
      implements DumpParser.Printing {
    @Override
    public @Nullable DumpedMessage read(byte[] bytes, int from, int to) throws UnreadableException {
      return json.read(bytes, from, to) ? message(json) : null;
    }

    @Override
    public void preview(Chunk chunk) {
      if (schemas == null
          || !new String(chunk.bytes, 0, chunk.length, ISO_8859_1).contains("\"schemas\"")) {
        return;
      }
      for (int from = 0, next; from < chunk.length; from = next) {
        next = framing.end(chunk.bytes, from, chunk.length, true);
        if (json.isReadable(chunk.bytes, from, next)
            && isHeader(json)
            && json.has(Member.SCHEMAS)) {
          schemas.add(json.cell(Member.SCHEMAS).text(), file);
        }
      }
    }
  }

  private static @Nullable DumpedMessage message(JsonEnvelope json) throws UnreadableException {
    if (isHeader(json)) {
      String schema = json.cell(Member.SCHEMA).text();
      if (!schema.equals(SCHEMA_READ)) {
        throw UnreadableException.stoppingTape(
            "this tape is %s, and this version reads %s.\nUse a newer Slackwater."
                .formatted(Printable.quoted(schema), SCHEMA_READ));
      }
      return null;
    }
    if (json.has(Member.PAYLOAD_ERROR)) {
      throw new UnreadableException(
          "kcat could not decode it: " + json.cell(Member.PAYLOAD_ERROR) + ".");
    }
    if (!hasPayload(json)) {
      throw new UnreadableException("not a message as kcat -J prints it: it has no payload.");
    }
    Field type = json.cell(Member.TSTYPE);
    return new DumpedMessage(
        json.cell(Member.TOPIC).text(),
        json.number(Member.PARTITION),
        json.number(Member.OFFSET),
        json.number(Member.TS),
        !type.isEmpty() && type.bytes()[type.from()] == 'c',
        json.number(Member.ARRIVAL),
        bytes(json, Member.KEY, Member.KEY_BASE64),
        bytes(json, Member.PAYLOAD, Member.PAYLOAD_BASE64),
        () -> json.headers(Member.HEADERS));
  }

  private static byte @Nullable [] bytes(JsonEnvelope json, Member text, Member base64)
      throws UnreadableException {
    Field encoded = json.cell(base64);
    try {
      return encoded.isEmpty() ? json.bytes(text) : Base64.getDecoder().decode(encoded.text());
    } catch (IllegalArgumentException e) {
      throw new UnreadableException(encoded + " is not Base64.");
    }
  }

  private static boolean isHeader(JsonEnvelope json) {
    return json.has(Member.SCHEMA) && json.cell(Member.SCHEMA).text().startsWith(SCHEMA_NAME);
  }

  private static boolean hasPayload(JsonEnvelope json) {
    return json.has(Member.PAYLOAD) || json.has(Member.PAYLOAD_BASE64);
  }
}
