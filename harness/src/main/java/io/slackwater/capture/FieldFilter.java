package io.slackwater.capture;

import io.slackwater.decode.FieldMapping;
import io.slackwater.decode.KafkaFields;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.decode.MessageDecoder;
import java.util.Collection;
import java.util.function.Consumer;

/** Cuts a message down to the parts that fill a role. */
final class FieldFilter {
  private final MessageDecoder decoder;
  private final FieldCheck check;

  FieldFilter(FieldMapping mapping, Consumer<String> notices) {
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
        used.contains(KafkaFields.KEY) ? message.key() : null,
        decoder.mappedFieldsOnly(message),
        message.headers().stream()
            .filter(header -> used.contains(KafkaFields.HEADERS + header.name()))
            .toList());
  }

  void finish() {
    check.finish();
  }
}
