package io.slackwater.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.slackwater.event.Event;
import io.slackwater.policy.OnLate;
import io.slackwater.policy.Policy;
import io.slackwater.time.Instants;
import io.slackwater.window.Arrival;
import io.slackwater.window.Firing;
import io.slackwater.window.Measure;
import io.slackwater.window.Totals;
import io.slackwater.window.Tumbling;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.operators.co.KeyedCoProcessOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.util.KeyedTwoInputStreamOperatorTestHarness;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One window, [0, 10), that takes backfill for 100 ms after it closes. */
class FixedLedgerTest {
  private static final OutputTag<Late<Event>> LATE =
      new OutputTag<>("late", Late.type(Types.POJO(Event.class)));

  private KeyedTwoInputStreamOperatorTestHarness<
          String, Firing<Totals>, Arrival<Event>, Result<Totals>>
      ledger;

  @BeforeEach
  void open() throws Exception {
    open(100, null);
  }

  private void open(long backfillMillis, OperatorSubtaskState saved) throws Exception {
    Policy policy =
        Policy.ofLag(Duration.ZERO)
            .withOnLate(OnLate.BACKFILL)
            .withBackfillFor(Duration.ofMillis(backfillMillis));
    var function =
        new FixedLedger<>(
            Tumbling.of(Duration.ofMillis(10)),
            policy,
            Measure.<Event>countAndSum(event -> event),
            LATE);
    ledger =
        new KeyedTwoInputStreamOperatorTestHarness<>(
            new KeyedCoProcessOperator<>(function), Firing::key, Arrival::key, Types.STRING);
    ledger.setup(
        Result.type(Types.POJO(Totals.class))
            .createSerializer(ledger.getExecutionConfig().getSerializerConfig()));
    ledger.initializeState(saved);
    ledger.open();
  }

  @AfterEach
  void close() throws Exception {
    ledger.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theRevisionsAreTheSameWhicheverInputComesFirst(boolean lateEventFirst) throws Exception {
    ledger.processWatermark2(new Watermark(20));
    if (lateEventFirst) {
      late(20);
    }
    closeWithTwoEvents();
    if (!lateEventFirst) {
      late(20);
    }

    List<Result<Totals>> results = ledger.extractOutputValues();
    assertThat(results)
        .extracting(
            Result::kind,
            result -> result.revision().number(),
            result -> result.revision().aggregate())
        .containsExactly(
            tuple(Kind.ON_TIME, 1L, new Totals(2, new BigDecimal("0.1"))),
            tuple(Kind.BACKFILLED, 2L, new Totals(3, new BigDecimal("0.3"))));
    assertThat(results.get(1).supersedes()).containsExactly(results.get(0).revision());
    assertThat(results.get(1).reason()).isEqualTo("event e9 arrived late and was backfilled");
  }

  @Test
  void backfillEndsOnTheMillisecondAndReleasesTheState() throws Exception {
    closeWithTwoEvents();
    ledger.processBothWatermarks(new Watermark(108));
    late(108);
    assertThat(ledger.numKeyedStateEntries()).isPositive();
    ledger.processBothWatermarks(new Watermark(109));
    late(109);

    assertThat(ledger.getSideOutput(LATE))
        .map(record -> record.getValue().backfilled())
        .containsExactly(true, false);
    assertThat(ledger.extractOutputValues()).hasSize(2);
    assertThat(ledger.numKeyedStateEntries()).isZero();
    assertThat(ledger.numEventTimeTimers()).isZero();
  }

  @ParameterizedTest
  @ValueSource(longs = {50, 500})
  void aWindowKeptUnderAnotherBackfillForTakesTheNewOneAndIsReleased(long backfillMillis)
      throws Exception {
    closeWithTwoEvents();
    OperatorSubtaskState saved = ledger.snapshot(1, 0);
    ledger.close();
    open(backfillMillis, saved);

    ledger.processBothWatermarks(new Watermark(200));
    boolean held = ledger.numKeyedStateEntries() > 0;
    ledger.processBothWatermarks(new Watermark(509));

    assertThat(held).isEqualTo(backfillMillis > 200);
    assertThat(ledger.numKeyedStateEntries()).isZero();
  }

  @Test
  void anEventThatFlinkRefusedWhileItsWindowSeemsOpenFailsTheJob() {
    assertThatThrownBy(() -> late(8)).hasMessageContaining("Flink refused an event");
  }

  private void closeWithTwoEvents() throws Exception {
    ledger.processElement1(
        new Firing<>("k", 0, 10, new Totals(2, new BigDecimal("0.1")), 2, 20, null), 9);
    ledger.processWatermark1(new Watermark(20));
  }

  private void late(long watermark) throws Exception {
    var event =
        new Event(
            5, Instants.NONE, Instants.NONE, "k", "", "", "e9", new BigDecimal("0.2"), false, 8, 9);
    ledger.processElement2(
        new Arrival<>(event, "k", 5, watermark, watermark, Instants.NONE, Instants.NONE), 5);
  }
}
