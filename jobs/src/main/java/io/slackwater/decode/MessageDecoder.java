package io.slackwater.decode;

import io.slackwater.decode.json.JsonDecoder;
import io.slackwater.event.Role;
import io.slackwater.message.UnreadableException;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads Kafka messages with JSON values. Each is judged alone: guessed fields and epoch units come
 * from that message, so nothing depends on what was read before. One thread may use it at a time.
 */
public final class MessageDecoder {
  private final Fields row;
  private final KafkaFields envelope;
  private final EventMaker events;

  public MessageDecoder(FieldMapping mapping) {
    var roles = new RoleFields(mapping);
    this.row = new Fields(roles);
    this.envelope = new KafkaFields(roles, row);
    this.events = new EventMaker(mapping, row, new TextCache(), true);
  }

  /** Never throws. */
  public Decoded decode(KafkaMessage message) {
    if (message.value() == null) {
      return new Decoded.Tombstone();
    }
    try {
      fill(message);
      return new Decoded.Read(events.make(message.offset(), 0));
    } catch (UnreadableException e) {
      return new Decoded.Rejected(e.reason().replace('\n', ' '));
    }
  }

  /**
   * The field that fills each role in this message: a dotted path in its value, or a {@code kafka.}
   * name. It is empty if the value cannot be parsed.
   */
  public Map<Role, String> fields(KafkaMessage message) {
    var fields = new EnumMap<Role, String>(Role.class);
    try {
      fill(message);
    } catch (UnreadableException e) {
      return fields;
    }
    for (Role role : Role.values()) {
      Field cell = RoleFields.cell(row, role);
      if (cell.isPresent()) {
        fields.put(role, cell.field());
      }
    }
    return fields;
  }

  /**
   * A JSON value that holds only the message's mapped fields, and that decodes to the same event.
   * Each member is named by its field's whole path. It is null for a tombstone, and an empty object
   * for a value that cannot be parsed.
   */
  public byte @Nullable [] mappedFieldsOnly(KafkaMessage message) {
    if (message.value() == null) {
      return null;
    }
    try {
      fill(message);
    } catch (UnreadableException e) {
      row.clear();
    }
    return JsonDecoder.write(row.cells().stream().filter(KafkaFields::isInValue).toList());
  }

  private void fill(KafkaMessage message) throws UnreadableException {
    byte[] value = Objects.requireNonNullElse(message.value(), new byte[0]);
    envelope.value(value, 0, value.length);
    envelope.partition(message.partition());
    envelope.offset(message.offset());
    envelope.timestamp(message.timestampMillis());
    byte[] key = message.key();
    if (key != null) {
      envelope.key(key, 0, key.length);
    }
    if (envelope.wantsHeaders()) {
      message.headers().forEach(header -> envelope.header(header.name(), header.value()));
    }
  }
}
