package io.slackwater.io;

import io.slackwater.event.Event;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.time.Instants;
import io.slackwater.watermark.PartitionWatermarks;
import io.slackwater.watermark.Ticks;
import java.time.Duration;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Gives watermarks to a stream with one order: a file, or one partition on the arrival or recorded
 * clock. Flink's own operator cannot, since it moves the watermark only after an event has gone on.
 */
final class InOrder extends AbstractStreamOperator<Incoming>
    implements OneInputStreamOperator<Incoming, Incoming> {
  private static final long serialVersionUID = 1L;
  private static final Partitioning ONE_CHANNEL =
      new Partitioning(Partitioning.Scope.STREAM, 0, null, null, Duration.ZERO);

  private final Policy policy;
  private final List<String> partitions;
  private transient PartitionWatermarks watermarks;
  private transient Ticks ticks;
  private long nowMillis = Instants.NONE;
  private long sentMillis = Long.MIN_VALUE;

  private InOrder(Policy policy, List<String> partitions) {
    this.policy = policy;
    this.partitions = partitions;
  }

  static DataStream<Incoming> withWatermarks(
      DataStream<Incoming> records, Policy policy, List<String> partitions) {
    return records
        .transform("Watermarks", Incoming.TYPE, new InOrder(policy, List.copyOf(partitions)))
        .setParallelism(1);
  }

  @Override
  public void open() throws Exception {
    super.open();
    Policy followed =
        policy.clock().leadsItsEvent() ? policy.withPartitioning(ONE_CHANNEL) : policy;
    watermarks = new PartitionWatermarks(followed, partitions, getMetricGroup());
    ticks = new Ticks(policy.partitioning());
  }

  @Override
  public void processElement(StreamRecord<Incoming> record) {
    if (!record.getValue().isEvent()) {
      output.collect(record);
      return;
    }
    Event event = record.getValue().event();
    record.setTimestamp(event.eventTimeMillis());
    nowMillis = Math.max(nowMillis, event.arrivalTimeMillis());
    if (policy.clock().leadsItsEvent()) {
      moveBy(event);
      output.collect(record);
    } else if (nowMillis == Instants.NONE) {
      output.collect(record);
      moveBy(event);
    } else {
      ticks.runTo(nowMillis, this::tickAt);
      output.collect(record);
      watermarks.show(event, event.partition());
      ticks.planAfter(nowMillis);
    }
  }

  private void moveBy(Event event) {
    watermarks.showAndEmit(event, event.partition());
    send();
  }

  private void tickAt(long millis) {
    watermarks.setClock(millis);
    watermarks.tick();
    send();
  }

  private void send() {
    if (watermarks.watermarkMillis() > sentMillis) {
      sentMillis = watermarks.watermarkMillis();
      output.emitWatermark(new Watermark(sentMillis));
    }
  }
}
