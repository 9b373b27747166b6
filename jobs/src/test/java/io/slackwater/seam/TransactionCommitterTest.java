package io.slackwater.seam;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.message.JobLog;
import io.slackwater.seam.TransactionalSink.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.runtime.metrics.groups.InternalSinkCommitterMetricGroup;
import org.apache.flink.runtime.metrics.groups.UnregisteredMetricGroups;
import org.apache.flink.streaming.runtime.operators.sink.committables.CommitRequestImpl;
import org.apache.flink.streaming.runtime.operators.sink.committables.CommitRequestState;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransactionCommitterTest {
  @ParameterizedTest
  @CsvSource({"true, COMMITTED, 0", "false, FAILED, 1"})
  void aRefusedCommitIsLostUnlessAnEarlierOneArrivedMeanwhile(
      boolean earlierOneArrives, CommitRequestState outcome, int warned) throws Exception {
    var committed = new AtomicBoolean();
    Committer<String> kafka =
        new Committer<>() {
          @Override
          public void commit(Collection<CommitRequest<String>> requests) {
            committed.set(earlierOneArrives);
            requests.forEach(
                each -> each.signalFailedWithKnownReason(new ProducerFencedException("fenced")));
          }

          @Override
          public void close() {}
        };
    var request =
        new CommitRequestImpl<>(
            "job-results-0-4",
            InternalSinkCommitterMetricGroup.wrap(
                UnregisteredMetricGroups.createUnregisteredOperatorMetricGroup())) {};
    var log = new JobLog("job");
    var warnings = new ArrayList<String>();
    Runnable stopListening = log.listen(warnings::add);

    new TransactionCommitter<>(
            kafka,
            id -> new Transaction(id, 7, 0, /* restored= */ true),
            (id, producerId, epoch) -> committed.get(),
            log)
        .commit(List.of(request));
    stopListening.run();

    assertThat(request.toString()).contains("state=" + outcome);
    assertThat(warnings).hasSize(warned);
  }
}
