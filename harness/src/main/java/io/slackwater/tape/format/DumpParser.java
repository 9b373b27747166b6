package io.slackwater.tape.format;

import io.slackwater.decode.Fields;
import io.slackwater.decode.KafkaFields;
import io.slackwater.decode.RoleFields;
import io.slackwater.message.UnreadableException;
import org.jspecify.annotations.Nullable;

/** Parses a dump of Kafka messages, by the same rules as the production job. */
final class DumpParser implements RecordParser {
  /** One tool's way of printing a message. */
  interface Printing {
    /** Fills in the message, and returns false if the record describes none. */
    boolean read(byte[] bytes, int from, int to, DumpedMessage message) throws UnreadableException;
  }

  private final Printing printing;
  private final KafkaFields envelope;
  private final DumpedMessage message = new DumpedMessage();
  private boolean hasMessage;

  DumpParser(Printing printing, RoleFields fields, Fields row) {
    this.printing = printing;
    this.envelope = new KafkaFields(fields, row);
  }

  @Override
  public Found parse(byte[] bytes, int from, int to, boolean ended) throws UnreadableException {
    message.clear();
    hasMessage = false;
    if (!printing.read(bytes, from, to, message)) {
      return Found.NOTHING;
    }
    hasMessage = true;
    if (message.value.isNull) {
      return Found.TOMBSTONE;
    }
    envelope.value(message.value.bytes, message.value.from, message.value.to);
    envelope.partition(message.partition);
    envelope.offset(message.offset);
    envelope.timestamp(message.timestampMillis);
    envelope.arrival(message.arrivalMillis);
    if (!message.key.isNull) {
      envelope.key(message.key.bytes, message.key.from, message.key.to);
    }
    if (envelope.wantsHeaders()) {
      message.headers.get().forEach(header -> envelope.header(header.name(), header.value()));
    }
    return Found.FIELDS;
  }

  @Override
  public @Nullable DumpedMessage message() {
    return hasMessage ? message : null;
  }
}
