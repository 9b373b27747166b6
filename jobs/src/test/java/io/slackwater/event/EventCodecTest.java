package io.slackwater.event;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.time.Instants;
import java.io.IOException;
import java.math.BigDecimal;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventCodecTest {
  @ParameterizedTest
  @ValueSource(strings = {"0", "-0.10", "999999999999999999", "-1.0000000000000000000", "1E+400"})
  void anEventComesBackAsItWas(BigDecimal value) throws IOException {
    for (long other : new long[] {Instants.NONE, Instants.EARLIEST, 0, Instants.LATEST}) {
      var event =
          new Event(
              Instants.LATEST,
              other,
              other,
              "é".repeat(200),
              "",
              "s",
              "😀",
              value,
              other == 0,
              7,
              Long.MAX_VALUE);
      var out = new DataOutputSerializer(16);
      EventCodec.write(event, out);

      assertThat(EventCodec.read(new DataInputDeserializer(out.getCopyOfBuffer()), 7))
          .isEqualTo(event);
    }
  }
}
