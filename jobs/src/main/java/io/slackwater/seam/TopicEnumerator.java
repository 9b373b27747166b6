package io.slackwater.seam;

import java.io.IOException;
import java.util.List;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.jspecify.annotations.Nullable;

/** Flink's Kafka enumerator, also telling each reader when it has been given all that there is. */
final class TopicEnumerator implements SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> {
  private final SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> kafka;
  private final SplitEnumeratorContext<KafkaPartitionSplit> context;
  private boolean discovered;

  TopicEnumerator(
      SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> kafka,
      SplitEnumeratorContext<KafkaPartitionSplit> context) {
    this.kafka = kafka;
    this.context = context;
  }

  record AllAssigned() implements SourceEvent {}

  // Discovery is two calls in a row, for partitions and then for offsets, on Flink's one worker
  // thread. Two empty calls behind them therefore end just after it.
  @Override
  public void start() {
    kafka.start();
    afterEarlierCalls(
        () ->
            afterEarlierCalls(
                () -> {
                  discovered = true;
                  context.registeredReaders().keySet().forEach(this::release);
                }));
  }

  @Override
  public void addReader(int reader) {
    kafka.addReader(reader);
    if (discovered) {
      release(reader);
    }
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {
    kafka.handleSplitRequest(reader, host);
  }

  @Override
  public void addSplitsBack(List<KafkaPartitionSplit> splits, int reader) {
    kafka.addSplitsBack(splits, reader);
  }

  @Override
  public KafkaSourceEnumState snapshotState(long checkpointId) throws Exception {
    return kafka.snapshotState(checkpointId);
  }

  @Override
  public void close() throws IOException {
    kafka.close();
  }

  private void afterEarlierCalls(Runnable action) {
    context.callAsync(() -> true, (done, failure) -> action.run());
  }

  private void release(int reader) {
    context.sendEventToSourceReader(reader, new AllAssigned());
  }
}
