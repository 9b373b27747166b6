package io.slackwater.capture;

import io.slackwater.kafka.Brokers;
import io.slackwater.kafka.KafkaClients;
import io.slackwater.message.Printable;
import io.slackwater.message.RunFailedException;
import io.slackwater.message.Words;
import io.slackwater.tape.TapeListener;
import io.slackwater.time.Instants;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/** Captures a topic as a tape. It joins no consumer group, and so can commit no offsets. */
public final class Recorder implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final int SILENT_POLLS_BEFORE_CHECK = 30;
  private static final Duration DISCOVERY = Duration.ofSeconds(1);

  private final KafkaClients clients;
  private final String topic;
  private final Extent extent;
  private final InstantSource clock;
  private final TapeListener listener;
  private final Brokers brokers;
  private List<TopicPartition> partitions;
  private final Set<Integer> heard = new HashSet<>();
  private long messages;
  private boolean producersTimes;
  private boolean compacted;
  private int silentPolls;
  private @Nullable RunFailedException failure;

  /** Fails here if the broker or the topic is not there. */
  public Recorder(
      KafkaClients clients,
      String topic,
      Extent extent,
      InstantSource clock,
      TapeListener listener) {
    this.clients = clients;
    this.topic = topic;
    this.extent = extent;
    this.clock = clock;
    this.listener = listener;
    brokers = new Brokers(clients);
    try {
      partitions = numbered(brokers.requirePartitions(topic));
    } catch (RuntimeException e) {
      brokers.close();
      throw e;
    }
  }

  /**
   * Writes whole lines until the extent ends, {@code stop} says so or Kafka fails. The tape is
   * valid in each case, so a failure waits for {@link #conclude}.
   */
  public void writeTo(OutputStream out, TapeContents contents, BooleanSupplier stop)
      throws IOException {
    var lines = new TapeLines(out, contents, listener);
    lines.header(topic, partitions.size(), brokers.storedBytes(topic));
    BooleanSupplier wanted = () -> messages < extent.count() && !stop.getAsBoolean();
    try (var consumer = new KafkaConsumer<byte[], byte[]>(consumerProperties())) {
      consumer.assign(partitions);
      if (extent.follow()) {
        follow(consumer, lines, wanted);
      } else {
        compacted =
            brokers
                .topicSetting(topic, TopicConfig.CLEANUP_POLICY_CONFIG)
                .orElse("")
                .contains(TopicConfig.CLEANUP_POLICY_COMPACT);
        readPast(consumer, record -> lines.message(record, Instants.NONE), wanted);
      }
      lines.finish();
    } catch (KafkaException e) {
      failure = Brokers.failure(clients, e);
    } catch (RunFailedException e) {
      failure = e;
    }
  }

  /** Reads the extent, which lies in the past, and makes no tape. */
  public void forEachValue(Consumer<byte @Nullable []> values) {
    try (var consumer = new KafkaConsumer<byte[], byte[]>(consumerProperties())) {
      consumer.assign(partitions);
      readPast(consumer, record -> values.accept(record.value()), () -> true);
    } catch (KafkaException | IOException e) {
      throw Brokers.failure(clients, e);
    }
  }

  /** Tells what was recorded, and throws the failure that cut it short, if one did. */
  public void conclude(String destination) {
    listener.note(
        "Recorded %s from %s to %s."
            .formatted(Words.count(messages, "message"), topic, destination));
    List<String> empty =
        partitions.stream()
            .map(TopicPartition::partition)
            .filter(number -> !heard.contains(number))
            .map(String::valueOf)
            .toList();
    if (messages > 0 && !empty.isEmpty()) {
      listener.note(
          "Partitions with no message: %s.\nThe tape notes them, since a silent partition stalls a job that has no idle-timeout."
              .formatted(Printable.shortened(String.join(", ", empty), 70)));
    }
    if (compacted) {
      listener.warn(
          "%s is compacted, so its past may lack all but each key's latest message, and hide\nlate ones. For every message, use --follow."
              .formatted(topic));
    }
    if (producersTimes && !extent.follow()) {
      listener.note(
          "Kafka's timestamps here are the producers' own (CreateTime). For true arrival times, use --follow.");
    }
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public void close() {
    brokers.close();
  }

  private void follow(
      KafkaConsumer<byte[], byte[]> consumer, TapeLines lines, BooleanSupplier wanted)
      throws IOException {
    consumer.endOffsets(partitions).forEach(consumer::seek);
    Instant end = Objects.requireNonNullElse(extent.end(clock.instant()), Instant.MAX);
    listener.note("Following " + topic + ". Ctrl-C stops, and keeps the tape.");
    long arrivalMillis = Instants.NONE;
    while (wanted.getAsBoolean() && clock.instant().isBefore(end)) {
      followNewPartitions(consumer);
      var records = consumer.poll(POLL);
      arrivalMillis = Math.max(arrivalMillis, clock.millis());
      for (ConsumerRecord<byte[], byte[]> record : records) {
        if (messages < extent.count()) {
          lines.message(record, arrivalMillis);
          count(record);
        }
      }
      lines.flush();
      checkBrokerIfSilent();
    }
  }

  // From the consumer's own metadata, which it renews in the background.
  private void followNewPartitions(KafkaConsumer<byte[], byte[]> consumer) {
    int count = consumer.partitionsFor(topic).size();
    if (count > partitions.size()) {
      List<TopicPartition> all = numbered(count);
      consumer.assign(all);
      consumer.seekToBeginning(all.subList(partitions.size(), count));
      partitions = all;
      listener.note(
          "%s now has %d partitions, and all are followed. A replay waits for a new one from the tape's start."
              .formatted(topic, count));
    }
  }

  private List<TopicPartition> numbered(int count) {
    return IntStream.range(0, count).mapToObj(number -> new TopicPartition(topic, number)).toList();
  }

  private void readPast(
      KafkaConsumer<byte[], byte[]> consumer, Destination destination, BooleanSupplier wanted)
      throws IOException {
    Instant now = clock.instant();
    Instant start = extent.start(now);
    Instant end = extent.end(now);
    Map<TopicPartition, Long> last = consumer.endOffsets(partitions);
    Map<TopicPartition, Long> starts =
        start == null ? consumer.beginningOffsets(partitions) : offsetsAt(start, consumer, last);
    Map<TopicPartition, Long> ends = end == null ? last : offsetsAt(end, consumer, last);
    starts.forEach(consumer::seek);
    long offsets =
        partitions.stream()
            .mapToLong(each -> ends.getOrDefault(each, 0L) - starts.getOrDefault(each, 0L))
            .sum();
    var merger = new PartitionMerger(consumer, ends);
    while (!merger.isDone() && wanted.getAsBoolean()) {
      ConsumerRecord<byte[], byte[]> record = merger.next();
      if (record != null) {
        destination.accept(record);
        count(record);
      } else {
        listener.progress((double) messages / Math.min(offsets, extent.count()));
        merger.fetch(POLL);
        checkBrokerIfSilent();
      }
    }
  }

  /** In each partition, the first offset stamped at or after this time, or else its end. */
  private static Map<TopicPartition, Long> offsetsAt(
      Instant time, KafkaConsumer<?, ?> consumer, Map<TopicPartition, Long> last) {
    var offsets = new HashMap<>(last);
    offsets.replaceAll((partition, end) -> Math.max(0, time.toEpochMilli()));
    var found = consumer.offsetsForTimes(offsets);
    last.forEach(
        (partition, end) -> {
          var first = found.get(partition);
          offsets.put(partition, first == null ? end : Math.min(end, first.offset()));
        });
    return offsets;
  }

  private void count(ConsumerRecord<byte[], byte[]> record) {
    messages++;
    silentPolls = 0;
    heard.add(record.partition());
    producersTimes |= record.timestampType() == TimestampType.CREATE_TIME;
  }

  // To a consumer, a broker that has gone looks like a quiet topic.
  private void checkBrokerIfSilent() {
    if (++silentPolls % SILENT_POLLS_BEFORE_CHECK == 0 && brokers.partitions(topic).isEmpty()) {
      throw new RunFailedException("Topic " + topic + " was deleted while it was being recorded.");
    }
  }

  private Properties consumerProperties() {
    Properties properties = clients.consumer();
    properties.remove(ConsumerConfig.GROUP_ID_CONFIG);
    properties.putIfAbsent(
        ConsumerConfig.METADATA_MAX_AGE_CONFIG, Long.toString(DISCOVERY.toMillis()));
    properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
    properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    // A broker answers one fetch at a time, so one that waits on a finished partition delays the
    // rest.
    properties.putIfAbsent(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "50");
    return properties;
  }

  private interface Destination {
    void accept(ConsumerRecord<byte[], byte[]> record) throws IOException;
  }
}
