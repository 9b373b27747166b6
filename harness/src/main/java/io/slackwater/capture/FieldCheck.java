package io.slackwater.capture;

import io.slackwater.decode.Decoded;
import io.slackwater.decode.FieldMapping;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.decode.MessageDecoder;
import io.slackwater.event.Role;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tries the field names on a recording's first messages, before the rest of them is left out for
 * good.
 */
final class FieldCheck {
  private static final int MESSAGES = 20;

  private final FieldMapping mapping;
  private final MessageDecoder decoder;
  private final Consumer<String> notices;
  private final Set<Role> found = EnumSet.noneOf(Role.class);
  private @Nullable String firstRejection;
  private boolean anyEvent;
  private int tried;
  private boolean done;

  FieldCheck(FieldMapping mapping, MessageDecoder decoder, Consumer<String> notices) {
    this.mapping = mapping;
    this.decoder = decoder;
    this.notices = notices;
  }

  void see(KafkaMessage message) {
    if (done || message.value() == null) {
      return;
    }
    found.addAll(decoder.fields(message).keySet());
    if (decoder.decode(message) instanceof Decoded.Rejected rejected) {
      firstRejection = Objects.requireNonNullElse(firstRejection, rejected.reason());
    } else {
      anyEvent = true;
    }
    if (++tried == MESSAGES) {
      finish();
    }
  }

  /** Refuses names that find no event, and warns of those that find nothing. */
  void finish() {
    if (done || tried == 0) {
      return;
    }
    done = true;
    String sample = "the first " + Words.count(tried, "message");
    if (!anyEvent) {
      throw new BadInputException(
          "--only-fields finds no event in %s: %s\nName the fields with --event-time and the like. To see them, record with --count 1 alone."
              .formatted(sample, firstRejection));
    }
    for (Role role : Role.values()) {
      if (mapping.demands(role) && !found.contains(role)) {
        notices.accept(
            "Warning: %s names %s, which is not in %s. Check its spelling."
                .formatted(
                    FieldMapping.keyOf(role).flag(),
                    Printable.quoted(mapping.named(role).orElseThrow()),
                    sample));
      }
    }
  }
}
