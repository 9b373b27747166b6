package io.slackwater.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.slackwater.decode.Decoded;
import io.slackwater.decode.Field;
import io.slackwater.decode.FieldMapping;
import io.slackwater.decode.KafkaFields;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.decode.MessageDecoder;
import io.slackwater.decode.json.JsonDecoder;
import io.slackwater.event.Role;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.output.JsonText;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a message down to the parts that fill a role. It tries the field names on the first
 * messages, since the rest of them is left out for good.
 */
public final class FieldFilter {
  private static final int MESSAGES_TRIED = 20;

  private final FieldMapping mapping;
  private final MessageDecoder decoder;
  private final Consumer<String> notices;
  private final Set<Role> found = EnumSet.noneOf(Role.class);
  private @Nullable String firstRejection;
  private boolean anyEvent;
  private int tried;
  private boolean checked;

  public FieldFilter(FieldMapping mapping, Consumer<String> notices) {
    this.mapping = mapping;
    this.decoder = new MessageDecoder(mapping, JsonDecoder::new);
    this.notices = notices;
  }

  /** The value becomes a flat object that decodes to the same event, or an empty one. */
  public KafkaMessage reduce(KafkaMessage message) {
    Decoded decoded = decoder.decode(message);
    List<Role> roles =
        Arrays.stream(Role.values()).filter(role -> decoder.field(role).isPresent()).toList();
    if (!checked && message.value() != null) {
      tryOut(decoded, roles);
    }
    List<String> used = roles.stream().map(role -> decoder.field(role).field()).toList();
    return new KafkaMessage(
        message.topic(),
        message.partition(),
        message.offset(),
        message.timestampMillis(),
        used.contains(KafkaFields.KEY) ? message.key() : null,
        message.value() == null ? null : JsonText.object(this::writeFields).getBytes(UTF_8),
        message.headers().stream()
            .filter(header -> used.contains(KafkaFields.HEADERS + header.name()))
            .toList());
  }

  /** Refuses names that find no event, and warns of those that find nothing. */
  void finish() {
    if (checked || tried == 0) {
      return;
    }
    checked = true;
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

  private void tryOut(Decoded decoded, List<Role> roles) {
    found.addAll(roles);
    if (decoded instanceof Decoded.Rejected rejected) {
      firstRejection = Objects.requireNonNullElse(firstRejection, rejected.reason());
    } else {
      anyEvent = true;
    }
    if (++tried == MESSAGES_TRIED) {
      finish();
    }
  }

  // Each member is named by its field's whole path.
  private void writeFields(JsonGenerator json) throws IOException {
    var written = new HashSet<String>();
    for (Field field : decoder.fields().cells()) {
      if (field.isPresent()
          && !field.field().startsWith(KafkaFields.PREFIX)
          && written.add(field.field())) {
        json.writeFieldName(field.field());
        BigDecimal number = field.number();
        if (number != null && number.toString().equals(field.text())) {
          json.writeNumber(number);
        } else {
          json.writeString(field.kind() == Field.Kind.NULL ? null : field.text());
        }
      }
    }
  }
}
