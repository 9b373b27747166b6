package io.slackwater.input;

import io.slackwater.policy.Policy;
import io.slackwater.seam.Operator;
import io.slackwater.watermark.TapeWatermarks;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * Gives watermarks to a stream with one order: a file, or one partition on the arrival or recorded
 * clock.
 */
public final class InOrder extends Operator<Incoming, Incoming> {
  private static final long serialVersionUID = 1L;

  private final Policy policy;
  private final List<String> partitions;

  private transient TapeWatermarks watermarks;

  private InOrder(Policy policy, List<String> partitions) {
    this.policy = policy;
    this.partitions = partitions;
  }

  public static DataStream<Incoming> withWatermarks(
      DataStream<Incoming> records, Policy policy, List<String> partitions) {
    return records
        .transform("Watermarks", Incoming.TYPE, new InOrder(policy, List.copyOf(partitions)))
        .setParallelism(1);
  }

  @Override
  public void open() throws Exception {
    super.open();
    watermarks =
        new TapeWatermarks(
            policy, partitions, getMetricGroup(), (millis, nowMillis) -> emitWatermark(millis));
  }

  @Override
  protected void onRecord(Incoming incoming, long unused) {
    if (!incoming.isTimed()) {
      emit(incoming);
      return;
    }
    watermarks.before(incoming.event());
    emit(incoming, incoming.eventTimeMillis());
    watermarks.after(incoming.event());
  }
}
