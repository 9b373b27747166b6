package io.slackwater.seam;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;

/** Flink's Kafka reader, as the {@link TopicSource} describes it. */
final class TopicReader<T> implements SourceReader<T, KafkaPartitionSplit> {
  private final SourceReader<T, KafkaPartitionSplit> kafka;
  private final String topic;
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private final List<String> foreignSplits = new ArrayList<>();
  private final Set<String> ownSplits = new HashSet<>();
  private boolean polled;

  TopicReader(SourceReader<T, KafkaPartitionSplit> kafka, String topic) {
    this.kafka = kafka;
    this.topic = topic;
  }

  @Override
  public InputStatus pollNext(ReaderOutput<T> output) throws Exception {
    if (!released.isDone()) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    if (!polled) {
      polled = true;
      foreignSplits.forEach(output::releaseOutputForSplit);
      if (ownSplits.isEmpty()) {
        output.markIdle();
      }
    }
    return kafka.pollNext(output);
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return polled ? kafka.isAvailable() : released;
  }

  @Override
  public void addSplits(List<KafkaPartitionSplit> splits) {
    var own = new ArrayList<KafkaPartitionSplit>();
    for (KafkaPartitionSplit split : splits) {
      if (!split.getTopic().equals(topic)) {
        foreignSplits.add(split.splitId());
      } else if (ownSplits.add(split.splitId())) {
        // Discoveries that have piled up each hand out a new partition, which would be read twice.
        own.add(split);
      }
    }
    if (!own.isEmpty()) {
      kafka.addSplits(own);
    }
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (event instanceof TopicEnumerator.AllAssigned) {
      released.complete(null);
    } else {
      kafka.handleSourceEvents(event);
    }
  }

  @Override
  public void start() {
    kafka.start();
  }

  @Override
  public List<KafkaPartitionSplit> snapshotState(long checkpointId) {
    return kafka.snapshotState(checkpointId);
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    kafka.notifyCheckpointComplete(checkpointId);
  }

  @Override
  public void notifyCheckpointAborted(long checkpointId) throws Exception {
    kafka.notifyCheckpointAborted(checkpointId);
  }

  @Override
  public void notifyNoMoreSplits() {
    kafka.notifyNoMoreSplits();
  }

  @Override
  public void pauseOrResumeSplits(Collection<String> pause, Collection<String> resume) {
    kafka.pauseOrResumeSplits(pause, resume);
  }

  @Override
  public void close() throws Exception {
    kafka.close();
  }
}
