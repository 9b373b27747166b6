package io.slackwater.seam;

import io.slackwater.time.Durations;
import io.slackwater.time.Instants;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.LongSupplier;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink.PrecommittingStatefulSinkWriter;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a transaction that Kafka may have aborted out of a checkpoint. Once in one, its records
 * would be lost; failing before that has them written again.
 */
final class TransactionWriter<T>
    implements PrecommittingStatefulSinkWriter<T, KafkaWriterState, KafkaCommittable> {
  private static final Logger LOG = LoggerFactory.getLogger(TransactionWriter.class);

  private final PrecommittingStatefulSinkWriter<T, KafkaWriterState, KafkaCommittable> kafka;
  private final Duration timeout;
  private final LongSupplier wallClock;
  private long begunMillis = Instants.NONE;

  TransactionWriter(
      PrecommittingStatefulSinkWriter<T, KafkaWriterState, KafkaCommittable> kafka,
      Duration timeout,
      LongSupplier wallClock) {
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
  public Collection<KafkaCommittable> prepareCommit() throws IOException, InterruptedException {
    long ageMillis = begunMillis == Instants.NONE ? 0 : wallClock.getAsLong() - begunMillis;
    // The last tenth is left for the checkpoint to complete.
    if (ageMillis >= timeout.toMillis() * 9 / 10) {
      throw new IOException(
          "A transaction was open for %s, and transaction-timeout is %s. Its records will be written again."
              .formatted(Durations.roughly(ageMillis), Durations.format(timeout)));
    }
    begunMillis = Instants.NONE;
    return kafka.prepareCommit();
  }

  @Override
  public void flush(boolean endOfInput) throws IOException, InterruptedException {
    kafka.flush(endOfInput);
  }

  @Override
  public List<KafkaWriterState> snapshotState(long checkpointId) throws IOException {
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
