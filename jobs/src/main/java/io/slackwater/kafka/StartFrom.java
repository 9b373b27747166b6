package io.slackwater.kafka;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;

/**
 * Where a job with no saved state starts reading.
 *
 * <p>The connector ties auto.offset.reset to this choice. After {@code latest} or a time, a job
 * whose saved offset had been deleted would skip to the end of the topic; here it goes on with the
 * oldest record that is left.
 */
@SuppressWarnings("deprecation") // The connector's interface still uses OffsetResetStrategy.
record StartFrom(OffsetsInitializer first) implements OffsetsInitializer {
  static StartFrom parse(String text) {
    return new StartFrom(
        switch (text) {
          case "earliest" -> OffsetsInitializer.earliest();
          case "latest" -> OffsetsInitializer.latest();
          case "committed" -> OffsetsInitializer.committedOffsets(OffsetResetStrategy.EARLIEST);
          default -> OffsetsInitializer.timestamp(millis(text));
        });
  }

  @Override
  public Map<TopicPartition, Long> getPartitionOffsets(
      Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
    return first.getPartitionOffsets(partitions, retriever);
  }

  @Override
  public OffsetResetStrategy getAutoOffsetResetStrategy() {
    return OffsetResetStrategy.EARLIEST;
  }

  private static long millis(String text) {
    try {
      // Kafka gives negative timestamps other meanings.
      return Math.max(0, Instant.parse(text).toEpochMilli());
    } catch (DateTimeException | ArithmeticException e) {
      throw new BadInputException(
          Printable.quoted(text)
              + " is not earliest, latest, committed or a time such as 2026-01-31T12:00:00Z.",
          e);
    }
  }
}
