package io.slackwater.runner.seam;

import io.slackwater.rows.Contribution;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.event.WatermarkEvent;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.LatencyMarker;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.StatusWatermarkValve;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;

/** Hands what one task of a step emits straight to the steps after it. */
final class Edges implements Output<StreamRecord<Object>> {
  private final List<Edge> edges = new ArrayList<>();
  private final DataOutputSerializer written = new DataOutputSerializer(256);
  private final DataInputDeserializer read = new DataInputDeserializer();

  long sent;
  @Nullable OperatorWatch watch;
  private final Tracing tracing;

  /** Runs around each record of the main output. */
  @Nullable BiConsumer<StreamRecord<Object>, Runnable> around;

  /**
   * One way out.
   *
   * @param tag that of a side output, or null
   * @param shuffles whether a cluster would serialize records here, as SQL's operators count on
   * @param isOnlyRead whether the step at the other end neither keeps nor changes a record, and so
   *     needs no copy
   * @param channels one for each task at the other end
   * @param route picks the channels for a record
   */
  record Edge(
      @Nullable OutputTag<?> tag,
      TypeSerializer<Object> serializer,
      boolean shuffles,
      boolean isOnlyRead,
      List<Channel> channels,
      Function<Object, List<Channel>> route) {}

  /** {@code valve} combines the watermarks of all the channels into {@code input}. */
  record Channel(StatusWatermarkValve valve, int number, OperatorInput input) {}

  Edges(Tracing tracing) {
    this.tracing = tracing;
  }

  void add(Edge edge) {
    edges.add(edge);
  }

  @Override
  public void collect(StreamRecord<Object> record) {
    if (around == null) {
      collect(null, record);
    } else {
      around.accept(record, () -> collect(null, record));
    }
  }

  @Override
  public <X> void collect(@Nullable OutputTag<X> tag, StreamRecord<X> record) {
    sent++;
    List<Contribution> upstream = tracing.lineage();
    List<Contribution> lineage = watch == null ? upstream : watch.emitting(tag, record.getValue());
    try {
      for (Edge edge : edges) {
        if (Objects.equals(tag, edge.tag())) {
          for (Channel channel : edge.route().apply(record.getValue())) {
            tracing.carry(lineage);
            Object value = carried(record.getValue(), edge);
            channel
                .input()
                .emitRecord(
                    record.hasTimestamp()
                        ? new StreamRecord<>(value, record.getTimestamp())
                        : new StreamRecord<>(value));
          }
        }
      }
    } catch (Exception e) {
      ExceptionUtils.rethrow(e);
    }
    tracing.carry(upstream);
  }

  @Override
  public void emitWatermark(Watermark watermark) {
    toEachChannel(it -> it.valve().inputWatermark(watermark, it.number(), it.input()));
  }

  @Override
  public void emitWatermarkStatus(WatermarkStatus status) {
    toEachChannel(it -> it.valve().inputWatermarkStatus(status, it.number(), it.input()));
  }

  @Override
  public void emitWatermark(WatermarkEvent ofDataStreamV2) {}

  @Override
  public void emitLatencyMarker(LatencyMarker marker) {}

  @Override
  public void emitRecordAttributes(RecordAttributes attributes) {}

  @Override
  public void close() {}

  private Object carried(Object value, Edge edge) throws IOException {
    if (!edge.shuffles()) {
      return edge.isOnlyRead() ? value : edge.serializer().copy(value);
    }
    written.clear();
    edge.serializer().serialize(value, written);
    read.setBuffer(written.getSharedBuffer(), 0, written.length());
    return edge.serializer().deserialize(read);
  }

  private void toEachChannel(ThrowingConsumer<Channel, Exception> action) {
    try {
      for (Edge edge : edges) {
        for (Channel channel : edge.channels()) {
          action.accept(channel);
        }
      }
    } catch (Exception e) {
      ExceptionUtils.rethrow(e);
    }
  }
}
