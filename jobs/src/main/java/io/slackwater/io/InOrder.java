package io.slackwater.io;

import io.slackwater.policy.Policy;
import io.slackwater.watermark.ArrivalTicks;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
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

  private final Policy policy;
  private final List<String> partitions;
  private transient ArrivalTicks<Incoming> ticks;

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
    ticks = new ArrivalTicks<>(policy, partitions, getMetricGroup(), new Downstream());
  }

  @Override
  public void processElement(StreamRecord<Incoming> record) {
    Incoming incoming = record.getValue();
    if (!incoming.isEvent()) {
      output.collect(record);
      return;
    }
    ticks.before(incoming);
    output.collect(record.replace(incoming, incoming.eventTimeMillis()));
    ticks.after(incoming, incoming.event().partition());
  }

  /** As the only sender of watermarks, it has no need to say when it is idle. */
  private final class Downstream implements WatermarkOutput {
    @Override
    public void emitWatermark(org.apache.flink.api.common.eventtime.Watermark watermark) {
      output.emitWatermark(new Watermark(watermark.getTimestamp()));
    }

    @Override
    public void markIdle() {}

    @Override
    public void markActive() {}
  }
}
