package io.slackwater.seam;

import io.slackwater.message.JobLog;
import io.slackwater.message.RunFailedException;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.kafka.common.errors.InvalidPidMappingException;

/**
 * Commits restored transactions only if they need it. Flink commits them all again, which Kafka 4
 * answers as it does a lost one, and which fails for ever once Kafka has forgotten them.
 */
record TransactionCommitter(
    Committer<KafkaCommittable> kafka, TransactionalSink.History history, JobLog log)
    implements Committer<KafkaCommittable> {
  @Override
  public void commit(Collection<CommitRequest<KafkaCommittable>> requests)
      throws IOException, InterruptedException {
    for (CommitRequest<KafkaCommittable> request : requests) {
      KafkaCommittable transaction = request.getCommittable();
      boolean restored = transaction.getProducer().isEmpty();
      if (restored
          && history.wasCommitted(
              transaction.getTransactionalId(),
              transaction.getProducerId(),
              transaction.getEpoch())) {
        request.signalAlreadyCommitted();
      } else {
        kafka.commit(List.of(new Explained(request, log)));
      }
    }
  }

  @Override
  public void close() throws Exception {
    kafka.close();
  }

  /** Says what a failed commit means for the job's output. */
  private record Explained(CommitRequest<KafkaCommittable> request, JobLog log)
      implements CommitRequest<KafkaCommittable> {
    @Override
    public void signalFailedWithKnownReason(Throwable cause) {
      log.warn(
          """
          Warning: Kafka refused transaction %s, so the records in it may be lost.
          It outlived transaction-timeout, or another job has the same name. See "Lost transactions" in docs/operating.md."""
              .formatted(getCommittable().getTransactionalId()));
      request.signalFailedWithKnownReason(cause);
    }

    @Override
    public void signalFailedWithUnknownReason(Throwable cause) {
      if (getCommittable().getProducer().isEmpty()
          && ExceptionUtils.indexOfType(cause, InvalidPidMappingException.class) >= 0) {
        throw new SuppressRestartsException(
            new RunFailedException(
                """
                Kafka has forgotten transaction %s, which the saved state names, and cannot say if it was committed.
                After a stop with a savepoint it was. After a crash, the last checkpoint's output may be missing. To go on:
                  1. Resume from the same state with "delivery: at-least-once".
                  2. Stop with a savepoint.
                  3. Resume from that with "delivery: exactly-once".\
                """
                    .formatted(getCommittable().getTransactionalId()),
                cause));
      }
      request.signalFailedWithUnknownReason(cause);
    }

    @Override
    public KafkaCommittable getCommittable() {
      return request.getCommittable();
    }

    @Override
    public int getNumberOfRetries() {
      return request.getNumberOfRetries();
    }

    @Override
    public void retryLater() {
      request.retryLater();
    }

    @Override
    public void updateAndRetryLater(KafkaCommittable transaction) {
      request.updateAndRetryLater(transaction);
    }

    @Override
    public void signalAlreadyCommitted() {
      request.signalAlreadyCommitted();
    }
  }
}
