package io.slackwater.seam;

import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.OutputTag;

/** A one-input operator whose subclasses need not touch the records that Flink marks internal. */
public abstract class Operator<I, O> extends AbstractStreamOperator<O>
    implements OneInputStreamOperator<I, O> {
  private static final long serialVersionUID = 1L;

  /** {@code timestampMillis} is {@link Long#MIN_VALUE} if the record has none. */
  protected abstract void onRecord(I value, long timestampMillis) throws Exception;

  /** The input has gone idle, or woken. Returns whether operators downstream are told. */
  protected boolean onIdlenessChange() {
    return true;
  }

  @Override
  public final void processElement(StreamRecord<I> record) throws Exception {
    onRecord(record.getValue(), record.getTimestamp());
  }

  @Override
  public final void processWatermarkStatus(WatermarkStatus status) throws Exception {
    if (onIdlenessChange()) {
      super.processWatermarkStatus(status);
    }
  }

  protected final boolean isFirstTask() {
    return getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0;
  }

  protected final boolean isFirstAttempt() {
    return getRuntimeContext().getTaskInfo().getAttemptNumber() == 0;
  }

  protected final void emit(O value) {
    output.collect(new StreamRecord<>(value));
  }

  protected final void emit(O value, long timestampMillis) {
    output.collect(new StreamRecord<>(value, timestampMillis));
  }

  protected final <X> void emitAside(OutputTag<X> tag, X value) {
    output.collect(tag, new StreamRecord<>(value));
  }

  protected final void emitWatermark(long millis) {
    output.emitWatermark(new Watermark(millis));
  }
}
