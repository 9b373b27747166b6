package io.slackwater.seam;

import static java.util.stream.Collectors.toSet;

import io.slackwater.message.JobLog;
import java.time.Duration;
import java.util.Set;
import java.util.function.IntConsumer;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.SplitAndAssignmentStatus;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPostCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * All that differs between the Kafka connector's releases. This is for Flink 2, and the jar for
 * Flink 1.20 has a class of the same name in its place.
 */
public final class KafkaConnector {
  private KafkaConnector() {}

  public static <T> Sink<T> transactional(
      KafkaSink<T> kafka, Duration timeout, TransactionalSink.History history, JobLog log) {
    return new ExactlyOnce<>(kafka, timeout, history, log);
  }

  /** The state without other topics' partitions. {@code partitions} hears how many are left. */
  static KafkaSourceEnumState onlyOf(
      String topic, KafkaSourceEnumState saved, IntConsumer partitions) {
    Set<SplitAndAssignmentStatus> own =
        saved.splits().stream().filter(it -> it.split().getTopic().equals(topic)).collect(toSet());
    partitions.accept(own.size());
    return new KafkaSourceEnumState(own, saved.initialDiscoveryFinished() && !own.isEmpty());
  }

  private static final class ExactlyOnce<T>
      extends TransactionalSink<T, KafkaWriterState, KafkaCommittable>
      implements SupportsPostCommitTopology<KafkaCommittable> {
    private static final long serialVersionUID = 1L;

    private final KafkaSink<T> kafka;

    ExactlyOnce(KafkaSink<T> kafka, Duration timeout, History history, JobLog log) {
      super(kafka, kafka, timeout, history, log);
      this.kafka = kafka;
    }

    @Override
    Transaction transactionOf(KafkaCommittable it) {
      return new Transaction(
          it.getTransactionalId(), it.getProducerId(), it.getEpoch(), it.getProducer().isEmpty());
    }

    @Override
    public void addPostCommitTopology(DataStream<CommittableMessage<KafkaCommittable>> committed) {
      kafka.addPostCommitTopology(committed);
    }
  }
}
