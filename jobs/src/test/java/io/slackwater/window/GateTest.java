package io.slackwater.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slackwater.policy.Policy;
import io.slackwater.time.Instants;
import java.time.Duration;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Test;

class GateTest {
  private static final Policy POLICY = Policy.ofLag(Duration.ZERO);

  @Test
  void afterARestartTheOldWatermarkComesBeforeAnyEventAndNeverFalls() throws Exception {
    try (var restarted = gate(POLICY.withLag(Duration.ofHours(1)))) {
      restarted.initializeState(savedAtWatermark(50));
      restarted.open();

      restarted.processElement("old", 5);
      restarted.processWatermark(20);

      assertThat(restarted.getOutput())
          .containsExactly(
              new Watermark(50),
              new StreamRecord<>(
                  new Arrival<>("old", "old", 5, 50, Instants.NONE, Instants.NONE), 5));
    }
  }

  @Test
  void aSavepointWithAnotherAllowedLatenessIsRefused() throws Exception {
    OperatorSubtaskState saved = savedAtWatermark(50);
    try (var restarted = gate(POLICY.withAllowedLateness(Duration.ofMinutes(1)))) {
      assertThatThrownBy(() -> restarted.initializeState(saved))
          .rootCause()
          .hasMessageContainingAll("allowed lateness 0s", "allowed lateness 1m");
    }
  }

  private static OperatorSubtaskState savedAtWatermark(long millis) throws Exception {
    try (var gate = gate(POLICY)) {
      gate.open();
      gate.processWatermark(millis);
      return gate.snapshot(1, 0);
    }
  }

  private static OneInputStreamOperatorTestHarness<String, Arrival<String>> gate(Policy policy)
      throws Exception {
    TypeInformation<Arrival<String>> type = Arrival.type(Types.STRING);
    var harness =
        new OneInputStreamOperatorTestHarness<>(
            new Gate<String>(
                Tumbling.of(Duration.ofMillis(10)),
                policy,
                text -> text,
                new OutputTag<>("late", type),
                null));
    harness.setup(type.createSerializer(harness.getExecutionConfig().getSerializerConfig()));
    return harness;
  }
}
