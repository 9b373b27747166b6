package io.slackwater.tape.kafka;

import io.slackwater.event.FieldMapping;
import io.slackwater.event.KafkaMessage;
import io.slackwater.event.MessageDecoder;
import io.slackwater.event.field.Envelope;
import java.util.Collection;

/** Cuts a message down to the parts that fill a role. */
final class Privacy {
  private final MessageDecoder decoder;

  Privacy(FieldMapping mapping) {
    decoder = new MessageDecoder(mapping);
  }

  KafkaMessage reduce(KafkaMessage message) {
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
}
