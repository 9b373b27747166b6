package io.slackwater.tape.kafka;

import io.slackwater.event.FieldMapping;
import io.slackwater.event.KafkaMessage;
import io.slackwater.event.MessageDecoder;
import io.slackwater.event.field.Envelope;
import java.util.Collection;
import java.util.function.Consumer;

/** Cuts a message down to the parts that fill a role. */
final class Privacy {
  private final MessageDecoder decoder;
  private final FieldCheck check;

  Privacy(FieldMapping mapping, Consumer<String> notices) {
    decoder = new MessageDecoder(mapping);
    check = new FieldCheck(mapping, decoder, notices);
  }

  KafkaMessage reduce(KafkaMessage message) {
    check.see(message);
    Collection<String> used = decoder.fields(message).values();
    return new KafkaMessage(
        message.topic(),
        message.partition(),
        message.offset(),
        message.timestampMillis(),
        used.contains(Envelope.KEY) ? message.key() : null,
        decoder.mappedFieldsOnly(message),
        message.headers().stream()
            .filter(header -> used.contains(Envelope.HEADERS + header.name()))
            .toList());
  }

  void finish() {
    check.finish();
  }
}
