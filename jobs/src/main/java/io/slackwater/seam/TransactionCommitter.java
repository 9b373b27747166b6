package io.slackwater.seam;

import io.slackwater.message.JobLog;
import io.slackwater.message.RunFailedException;
import io.slackwater.seam.TransactionalSink.Transaction;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.kafka.common.errors.InvalidPidMappingException;

/**
 * Commits restored transactions only if they need it. Flink commits them all again, which Kafka 4
 * answers as it does a lost one, and which fails for ever once Kafka has forgotten them.
 */
record TransactionCommitter<C>(
    Committer<C> kafka,
    Function<C, Transaction> transactionOf,
    TransactionalSink.History history,
    JobLog log)
    implements Committer<C> {
  @Override
  public void commit(Collection<CommitRequest<C>> requests)
      throws IOException, InterruptedException {
    for (CommitRequest<C> request : requests) {
      Transaction transaction = transactionOf.apply(request.getCommittable());
      if (wasCommitted(transaction, history)) {
        request.signalAlreadyCommitted();
      } else {
        kafka.commit(List.of(new Explained<>(request, transaction, history, log)));
      }
    }
  }

  @Override
  public void close() throws Exception {
    kafka.close();
  }

  private static boolean wasCommitted(Transaction transaction, TransactionalSink.History history) {
    return transaction.restored()
        && history.wasCommitted(transaction.id(), transaction.producerId(), transaction.epoch());
  }

  /** Says what a failed commit means for the job's output. */
  private record Explained<C>(
      CommitRequest<C> request,
      Transaction transaction,
      TransactionalSink.History history,
      JobLog log)
      implements CommitRequest<C> {
    @Override
    public void signalFailedWithKnownReason(Throwable cause) {
      // The commit of the task that this one replaces may have been on its way.
      if (wasCommitted(transaction, history)) {
        request.signalAlreadyCommitted();
        return;
      }
      log.warn(
          """
          Warning: Kafka refused transaction %s, so the records in it may be lost.
          It outlived transaction-timeout, or another job has the same name. See "Lost transactions" in docs/operating.md."""
              .formatted(transaction.id()));
      request.signalFailedWithKnownReason(cause);
    }

    @Override
    public void signalFailedWithUnknownReason(Throwable cause) {
      if (transaction.restored()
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
                    .formatted(transaction.id()),
                cause));
      }
      request.signalFailedWithUnknownReason(cause);
    }

    @Override
    public C getCommittable() {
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
    public void updateAndRetryLater(C committable) {
      request.updateAndRetryLater(committable);
    }

    @Override
    public void signalAlreadyCommitted() {
      request.signalAlreadyCommitted();
    }
  }
}
