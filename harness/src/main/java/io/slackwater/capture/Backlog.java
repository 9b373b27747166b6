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
final class Backlog {
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<TopicPartition, Lane> lanes = new HashMap<>();
  private final Set<Lane> awaited = new HashSet<>();
  private final PriorityQueue<Lane> ready =
      new PriorityQueue<>(
          Comparator.<Lane>comparingLong(lane -> lane.fetched.getFirst().timestamp())
              .thenComparingInt(lane -> lane.partition.partition()));

  /** Reads each partition from the consumer's position up to its offset in {@code ends}. */
  Backlog(KafkaConsumer<byte[], byte[]> consumer, Map<TopicPartition, Long> ends) {
    this.consumer = consumer;
    ends.forEach((partition, end) -> lanes.put(partition, new Lane(partition, end)));
    lanes.values().forEach(this::file);
  }

  boolean isDone() {
    return awaited.isEmpty() && ready.isEmpty();
  }

  /** The earliest message; null if a partition has to be fetched before that is known. */
  @Nullable ConsumerRecord<byte[], byte[]> next() {
    if (!awaited.isEmpty() || ready.isEmpty()) {
      return null;
    }
    Lane lane = ready.remove();
    ConsumerRecord<byte[], byte[]> record = lane.fetched.removeFirst();
    file(lane);
    return record;
  }

  /** Waits at most this long for the partitions that have run dry. */
  void fetch(Duration wait) {
    consumer.pause(lanes.keySet());
    consumer.resume(awaited.stream().map(lane -> lane.partition).toList());
    for (ConsumerRecord<byte[], byte[]> record : consumer.poll(wait)) {
      Lane lane = requireNonNull(lanes.get(new TopicPartition(record.topic(), record.partition())));
      if (record.offset() < lane.end) {
        lane.fetched.add(record);
      }
    }
    List<Lane> asked = List.copyOf(awaited);
    awaited.clear();
    asked.forEach(this::file);
  }

  // By position, since a partition can end in transaction markers, which are never handed over.
  private void file(Lane lane) {
    if (!lane.fetched.isEmpty()) {
      ready.add(lane);
    } else if (consumer.position(lane.partition) < lane.end) {
      awaited.add(lane);
    }
  }

  private static final class Lane {
    final TopicPartition partition;
    final long end;
    final Deque<ConsumerRecord<byte[], byte[]>> fetched = new ArrayDeque<>();

    Lane(TopicPartition partition, long end) {
      this.partition = partition;
      this.end = end;
    }
  }
}
