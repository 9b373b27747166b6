package io.slackwater.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slackwater.freshness.FeedHistory;
import io.slackwater.freshness.FeedReport;
import io.slackwater.freshness.FeedStatus;
import io.slackwater.freshness.FreshnessRule;
import io.slackwater.ledger.Kind;
import io.slackwater.ledger.Result;
import io.slackwater.ledger.Revision;
import io.slackwater.policy.Clock;
import io.slackwater.window.Totals;
import java.math.BigDecimal;
import java.util.Collections;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.operators.StreamFlatMap;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kafka refuses a record of over 1 MiB, and the job would then fail at every restart. */
class RecordSizeTest {
  private static final int KAFKA_LIMIT = 1 << 20;
  // Each of these characters takes six bytes in JSON.
  private static final String LONGEST_KEY = "\u0001".repeat(65_536);

  @ParameterizedTest
  @CsvSource({"1, 100, false", "1, 20000, true", "65536, 1300, true"})
  void aResultListsAsManySwallowedSessionsAsFitAndCountsTheRest(
      int keyLength, int swallowed, boolean cut) throws Exception {
    var session = new Revision<>(0, 1, 1, new Totals(1, new BigDecimal("9".repeat(300))), 1, 0, 0);
    var result =
        new Result<>(
            LONGEST_KEY.substring(0, keyLength),
            session,
            Kind.ON_TIME,
            0,
            Collections.nCopies(swallowed, session),
            null);

    try (var writer =
        new OneInputStreamOperatorTestHarness<>(
            new StreamFlatMap<>(new ResultRecords(Clock.EVENT)))) {
      writer.setup(
          TypeInformation.of(OutputRecord.class)
              .createSerializer(writer.getExecutionConfig().getSerializerConfig()));
      writer.open();
      writer.processElement(result, 0);
      OutputRecord record = writer.extractOutputValues().get(0);

      JsonNode value = new ObjectMapper().readTree(record.value());
      assertThat(bytes(record)).isLessThan(KAFKA_LIMIT);
      assertThat(value.has("supersedesOmitted")).isEqualTo(cut);
      assertThat(value.path("supersedes").size() + value.path("supersedesOmitted").asInt())
          .isEqualTo(swallowed);
    }
  }

  @Test
  void aFeedWithAHugeNameHasAStatusThatFits() {
    FeedStatus status = FreshnessRule.DEFAULT.judge(LONGEST_KEY.repeat(10), new FeedHistory(), 0);

    assertThat(bytes(new FreshnessRecords().map(new FeedReport(status, 0, false))))
        .isLessThan(KAFKA_LIMIT);
  }

  private static int bytes(OutputRecord record) {
    return (record.key() + record.value()).getBytes(UTF_8).length;
  }
}
