package io.slackwater.seam;

import io.slackwater.time.Durations;
import io.slackwater.time.Instants;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.LongSupplier;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a transaction that Kafka may have aborted out of a checkpoint. Once in one, its records
 * would be lost; failing before that has them written again.
 */
final class TransactionWriter<T, S, C>
    implements StatefulSinkWriter<T, S>, CommittingSinkWriter<T, C> {
  private static final Logger LOG = LoggerFactory.getLogger(TransactionWriter.class);

  private final StatefulSinkWriter<T, S> kafka;
  private final Duration timeout;
  private final LongSupplier wallClock;
  private long begunMillis = Instants.NONE;

  TransactionWriter(StatefulSinkWriter<T, S> kafka, Duration timeout, LongSupplier wallClock) {
    this.kafka = kafka;
    this.timeout = timeout;
    this.wallClock = wallClock;
  }

  @Override
  public void write(T record, Context context) throws IOException, InterruptedException {
    if (begunMillis == Instants.NONE) {
      begunMillis = wallClock.getAsLong();
    }
    kafka.write(record, context);
  }

  @Override
  @SuppressWarnings(
      "unchecked") // The connector's writer has both interfaces, but its type differs by release.
  public Collection<C> prepareCommit() throws IOException, InterruptedException {
    long ageMillis = begunMillis == Instants.NONE ? 0 : wallClock.getAsLong() - begunMillis;
    // The last tenth is left for the checkpoint to complete.
    if (ageMillis >= timeout.toMillis() * 9 / 10) {
      throw new IOException(
          "A transaction was open for %s, and transaction-timeout is %s. Its records will be written again."
              .formatted(Durations.roughly(ageMillis), Durations.format(timeout)));
    }
    begunMillis = Instants.NONE;
    return ((CommittingSinkWriter<T, C>) kafka).prepareCommit();
  }

  @Override
  public void flush(boolean endOfInput) throws IOException, InterruptedException {
    kafka.flush(endOfInput);
  }

  @Override
  public List<S> snapshotState(long checkpointId) throws IOException {
    return kafka.snapshotState(checkpointId);
  }

  @Override
  public void close() throws Exception {
    try {
      kafka.close();
    } catch (KafkaException e) {
      // Aborting an expired transaction fails, and Flink would end the whole TaskManager for that.
      LOG.warn("Could not abort a transaction. The next start does so.", e);
    }
  }
}
