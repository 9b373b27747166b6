package io.slackwater.decode;

import io.slackwater.event.Event;
import io.slackwater.event.Role;
import io.slackwater.message.UnreadableException;
import io.slackwater.message.UnreadableException.Code;
import io.slackwater.time.Instants;
import org.jspecify.annotations.Nullable;

/**
 * Turns bytes into fields, and fields into an event, for production and for a replay alike. Each
 * message is judged alone, so nothing depends on what was read before. It belongs to one thread.
 */
public final class MessageDecoder {
  private final RoleFields roles;
  private final Fields fields;
  private final ValueDecoder values;
  private final EventMaker events;
  private final boolean needsValue;
  private @Nullable KafkaFields kafkaFields;

  public MessageDecoder(FieldMapping mapping, ValueDecoder.Format format) {
    this(new RoleFields(mapping), format, new TextCache(), EventDetail.ALL);
  }

  public MessageDecoder(
      RoleFields roles, ValueDecoder.Format format, TextCache texts, EventDetail detail) {
    this.roles = roles;
    this.fields = new Fields(roles);
    this.values = format.open(fields);
    this.events = new EventMaker(roles.mapping(), fields, texts, detail);
    this.needsValue = roles.needsValue();
  }

  /**
   * Reads a message and makes its event, whose position is its offset.
   *
   * @throws RetriableException if the message may well be readable later
   */
  public Decoded decode(KafkaMessage message) {
    try {
      return read(message, Instants.NONE)
          ? new Decoded.Read(event(message.offset(), 0))
          : new Decoded.Tombstone();
    } catch (UnreadableException e) {
      return Decoded.Rejected.of(e);
    }
  }

  /** Fills the fields from a message, and returns false if it is a tombstone. */
  public boolean read(KafkaMessage message, long arrivalMillis) throws UnreadableException {
    byte[] value = message.value();
    if (value == null) {
      fields.clear();
      return false;
    }
    try {
      values.decode(value, 0, value.length);
    } catch (UnreadableException e) {
      fields.clear();
      // A value that no role needs may be anything.
      if (needsValue) {
        throw aboutValue(e, value);
      }
    }
    if (kafkaFields == null) {
      kafkaFields = new KafkaFields(roles);
    }
    kafkaFields.offer(message, arrivalMillis, fields);
    return true;
  }

  /** Fills the fields from a value that has no message around it. */
  public ValueDecoder values() {
    return values;
  }

  /** The event that the fields now describe. */
  public Event event(long position, long line) throws UnreadableException {
    return events.make(position, line);
  }

  public RoleFields roles() {
    return roles;
  }

  /** Those of the latest record. A table, which has no values to decode, fills them itself. */
  public Fields fields() {
    return fields;
  }

  /** The field that fills this role in the latest record. */
  public Field field(Role role) {
    return RoleFields.cell(fields, role);
  }

  private static UnreadableException aboutValue(UnreadableException fault, byte[] value) {
    if (value.length > 0 && (value[0] == 0 || TextEncoding.looksBinary(value, 0, value.length))) {
      return new UnreadableException(
          Code.BINARY_VALUE, "the value is binary, perhaps Avro or Protobuf, and not JSON.");
    }
    return new UnreadableException(
        fault.code() == Code.NOT_JSON ? Code.VALUE_NOT_JSON : fault.code(),
        "the value is " + fault.reason());
  }
}
