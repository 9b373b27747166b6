package io.slackwater.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.decode.Decoded;
import io.slackwater.decode.Encoding;
import io.slackwater.decode.FieldMapping;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.decode.MessageDecoder;
import io.slackwater.event.Role;
import io.slackwater.settings.Settings;
import io.slackwater.testbed.Messages;
import java.util.List;
import org.junit.jupiter.api.Test;

class FieldFilterTest {
  @Test
  void keepingOnlyMappedFieldsKeepsTheEvent() {
    FieldMapping mapping = FieldMapping.from(Settings.EMPTY).with(Role.EVENT_TIME, "after.at");
    byte[] value =
        "{'after':{'at':1767225601,'card':'4111'},'id':'007','value':1.50}"
            .replace('\'', '"')
            .getBytes(UTF_8);
    var whole =
        new KafkaMessage(
            "orders",
            2,
            41,
            9,
            "shop".getBytes(UTF_8),
            value,
            List.of(new KafkaMessage.Header("secret", value)));

    KafkaMessage kept = new FieldFilter(mapping, Encoding.JSON, notice -> {}).reduce(whole);

    assertThat(new String(kept.value(), UTF_8))
        .isEqualTo("{\"after.at\":1767225601,\"id\":\"007\",\"value\":1.50}");
    assertThat(kept.headers()).isEmpty();
    var decoder = new MessageDecoder(mapping, Encoding.JSON);
    assertThat(Messages.decode(decoder, kept))
        .isInstanceOf(Decoded.Read.class)
        .isEqualTo(Messages.decode(decoder, whole));
  }
}
