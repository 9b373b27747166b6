package io.slackwater.window;

import java.time.Duration;
import org.apache.flink.streaming.api.windowing.triggers.Trigger;
import org.apache.flink.streaming.api.windowing.triggers.TriggerResult;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.jspecify.annotations.Nullable;

/**
 * Flink does not say which of an event's sliding windows refused it, so the gate works that out.
 * This trigger hears of each window that did take the event, and fails if that is not the rest.
 *
 * <p>After a watermark reset, Flink also takes windows to be open that have been published. The
 * trigger empties those again, so that they never fire.
 */
final class SlidingTrigger extends Trigger<Arrival<?>, TimeWindow> {
  private static final long serialVersionUID = 1L;

  private final Sliding windows;
  private final Trigger<Object, TimeWindow> trigger;
  private final long allowedLatenessMillis;
  private transient @Nullable Arrival<?> latest;
  private transient long earliestTakenEndMillis;

  SlidingTrigger(Sliding windows, Duration allowedLateness) {
    this.windows = windows;
    this.trigger = windows.trigger(allowedLateness);
    this.allowedLatenessMillis = allowedLateness.toMillis();
  }

  /** For an event in Flink's side output, which every window refused. */
  void checkRefused(Arrival<?> arrival) {
    if (!arrival.cameAfter(windows.lastEndOf(arrival.eventTimeMillis()), allowedLatenessMillis)) {
      throw arrival.disagreement("refused");
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Flink shows the same object to each of its windows.
  public TriggerResult onElement(
      Arrival<?> arrival, long timestamp, TimeWindow window, TriggerContext context)
      throws Exception {
    if (arrival != latest) {
      checkLatest();
      latest = arrival;
      earliestTakenEndMillis = Long.MAX_VALUE;
    }
    if (arrival.cameAfter(window.getEnd(), allowedLatenessMillis)) {
      throw arrival.disagreement("took");
    }
    earliestTakenEndMillis = Math.min(earliestTakenEndMillis, window.getEnd());
    return window.getEnd() <= arrival.closedThroughMillis()
        ? TriggerResult.PURGE
        : trigger.onElement(arrival, timestamp, window, context);
  }

  @Override
  public TriggerResult onEventTime(long time, TimeWindow window, TriggerContext context)
      throws Exception {
    checkLatest();
    return trigger.onEventTime(time, window, context);
  }

  @Override
  public TriggerResult onProcessingTime(long time, TimeWindow window, TriggerContext context) {
    return TriggerResult.CONTINUE;
  }

  @Override
  public void clear(TimeWindow window, TriggerContext context) throws Exception {
    trigger.clear(window, context);
  }

  // Only the next call shows that the latest event has met all the windows that take it.
  private void checkLatest() {
    long refusedEndMillis = earliestTakenEndMillis - windows.slide().toMillis();
    if (latest != null
        && refusedEndMillis > latest.eventTimeMillis()
        && !latest.cameAfter(refusedEndMillis, allowedLatenessMillis)) {
      throw latest.disagreement("partly refused");
    }
    latest = null;
  }
}
