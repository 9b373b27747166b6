package io.slackwater.replay.flink;

import io.slackwater.event.Event;
import io.slackwater.event.Timed;
import io.slackwater.policy.Clock;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.time.Instants;
import io.slackwater.watermark.PartitionWatermarks;
import io.slackwater.watermark.Ticks;
import io.slackwater.window.WindowKind;
import java.time.Duration;
import java.util.List;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Gives events their watermarks on the tape's time. Flink's own timer runs on the wall clock, which
 * would make a fast replay differ from run to run.
 *
 * <p>A watermark costs as much as an event to pass on, so one is held back until it can matter:
 * when it closes or expires a window, or an event is behind it.
 */
final class TapeClock extends AbstractStreamOperator<Event>
    implements OneInputStreamOperator<Event, Event>, BoundedOneInput {
  static final OutputTag<Note> RISES = new OutputTag<>("rises", Note.TYPE);

  private static final long serialVersionUID = 1L;

  private final int index;
  private final Policy policy;
  private final WindowKind windows;
  private final List<String> partitions;
  private final long atMillis;

  private transient PartitionWatermarks watermarks;
  private transient @Nullable Ticks ticks;
  private long nowMillis = Instants.NONE;
  private long sentMillis = Long.MIN_VALUE;
  private long nextDeadlineMillis = Long.MIN_VALUE + 1;

  TapeClock(int index, Policy policy, WindowKind windows, List<String> partitions, long atMillis) {
    this.index = index;
    var wholeStream = new Partitioning(Partitioning.Scope.STREAM, 0, null, null, Duration.ZERO);
    this.policy = policy.clock().leadsItsEvent() ? policy.withPartitioning(wholeStream) : policy;
    this.windows = windows;
    this.partitions = List.copyOf(partitions);
    this.atMillis = atMillis;
  }

  @Override
  public void open() throws Exception {
    super.open();
    watermarks = new PartitionWatermarks(policy, partitions, getMetricGroup());
    ticks = policy.partitioning().interval().isZero() ? null : new Ticks(policy.partitioning());
  }

  @Override
  public void processElement(StreamRecord<Event> record) {
    Event event = record.getValue();
    runTo(Math.max(nowMillis, event.arrivalTimeMillis()));
    boolean leads = policy.clock().leadsItsEvent();
    if (leads) {
      moveBy(event, event.partition());
    }
    if (event.eventTimeMillis() <= watermarks.watermarkMillis()) {
      send();
    }
    output.collect(new StreamRecord<>(event, event.eventTimeMillis()));
    if (ticks != null) {
      watermarks.show(event, event.partition());
      ticks.planAfter(nowMillis);
    } else if (!leads) {
      moveBy(event, event.partition());
    }
  }

  // The source's last watermark would close everything before the snapshot is taken.
  @Override
  public void processWatermark(Watermark watermark) {}

  @Override
  public void endInput() {
    if (atMillis != Instants.NONE) {
      runTo(atMillis);
      if (policy.clock() == Clock.ARRIVAL) {
        moveBy(new Snapshot(Instants.NONE, atMillis, Instants.NONE), "");
      }
    }
    send();
    reportRise();
    // What fires from here on was still open at the snapshot.
    output.emitWatermark(Watermark.MAX_WATERMARK);
  }

  private record Snapshot(
      long eventTimeMillis, long arrivalTimeMillis, long recordedWatermarkMillis)
      implements Timed {}

  private void runTo(long millis) {
    if (ticks != null) {
      ticks.runTo(millis, this::tickAt);
    } else if (policy.partitioning().idleTimeout() != null && millis != nowMillis) {
      tickAt(millis);
    }
    nowMillis = millis;
  }

  private void tickAt(long millis) {
    nowMillis = millis;
    watermarks.setClock(millis);
    watermarks.tick();
    sendIfDue();
  }

  private void moveBy(Timed event, String partition) {
    watermarks.showAndEmit(event, partition);
    sendIfDue();
  }

  private void sendIfDue() {
    long millis = watermarks.watermarkMillis();
    if (millis >= nextDeadlineMillis) {
      reportRise();
      send();
      long latenessMillis = policy.allowedLateness().toMillis();
      long closing = windows.nextEndAfter(millis + 1) - 1;
      long expiry = windows.nextEndAfter(millis + 1 - latenessMillis) - 1 + latenessMillis;
      nextDeadlineMillis = Math.min(closing, expiry);
    }
  }

  private void reportRise() {
    output.collect(
        RISES,
        new StreamRecord<>(Note.of(index, new Note.Rise(watermarks.watermarkMillis(), nowMillis))));
  }

  private void send() {
    if (watermarks.watermarkMillis() > sentMillis) {
      sentMillis = watermarks.watermarkMillis();
      output.emitWatermark(new Watermark(sentMillis));
    }
  }
}
