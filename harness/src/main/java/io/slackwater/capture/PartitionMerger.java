package io.slackwater.capture;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A topic's past, merged by timestamp with each partition in its own order. Kafka hands it over a
 * partition at a time, so without the merge the first thousand messages could all be from one.
 */
final class PartitionMerger {
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<TopicPartition, PartitionBuffer> buffers = new HashMap<>();
  private final Set<PartitionBuffer> awaited = new HashSet<>();
  private final PriorityQueue<PartitionBuffer> ready =
      new PriorityQueue<>(
          Comparator.<PartitionBuffer>comparingLong(buffer -> buffer.fetched.getFirst().timestamp())
              .thenComparingInt(buffer -> buffer.partition.partition()));

  /** Reads each partition from the consumer's position up to its offset in {@code ends}. */
  PartitionMerger(KafkaConsumer<byte[], byte[]> consumer, Map<TopicPartition, Long> ends) {
    this.consumer = consumer;
    ends.forEach((partition, end) -> buffers.put(partition, new PartitionBuffer(partition, end)));
    buffers.values().forEach(this::requeue);
  }

  boolean isDone() {
    return awaited.isEmpty() && ready.isEmpty();
  }

  /** The earliest message; null if a partition has to be fetched before that is known. */
  @Nullable ConsumerRecord<byte[], byte[]> next() {
    if (!awaited.isEmpty() || ready.isEmpty()) {
      return null;
    }
    PartitionBuffer buffer = ready.remove();
    ConsumerRecord<byte[], byte[]> record = buffer.fetched.removeFirst();
    requeue(buffer);
    return record;
  }

  /** Waits at most this long for the partitions that have run dry. */
  void fetch(Duration wait) {
    consumer.pause(buffers.keySet());
    consumer.resume(awaited.stream().map(buffer -> buffer.partition).toList());
    for (ConsumerRecord<byte[], byte[]> record : consumer.poll(wait)) {
      PartitionBuffer buffer =
          requireNonNull(buffers.get(new TopicPartition(record.topic(), record.partition())));
      if (record.offset() < buffer.end) {
        buffer.fetched.add(record);
      }
    }
    List<PartitionBuffer> asked = List.copyOf(awaited);
    awaited.clear();
    asked.forEach(this::requeue);
  }

  // By position, since a partition can end in transaction markers, which are never handed over.
  private void requeue(PartitionBuffer buffer) {
    if (!buffer.fetched.isEmpty()) {
      ready.add(buffer);
    } else if (consumer.position(buffer.partition) < buffer.end) {
      awaited.add(buffer);
    }
  }

  private static final class PartitionBuffer {
    final TopicPartition partition;
    final long end;
    final Deque<ConsumerRecord<byte[], byte[]>> fetched = new ArrayDeque<>();

    PartitionBuffer(TopicPartition partition, long end) {
      this.partition = partition;
      this.end = end;
    }
  }
}
