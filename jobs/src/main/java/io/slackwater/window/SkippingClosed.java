package io.slackwater.window;

import org.apache.flink.streaming.api.windowing.triggers.Trigger;
import org.apache.flink.streaming.api.windowing.triggers.TriggerResult;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;

/**
 * After a watermark reset, Flink takes some of an event's overlapping windows to be open that have
 * been published. This trigger empties those again, so that they never fire.
 */
final class SkippingClosed extends Trigger<Arrival<?>, TimeWindow> {
  private static final long serialVersionUID = 1L;

  private final Trigger<Object, TimeWindow> trigger;

  SkippingClosed(Trigger<Object, TimeWindow> trigger) {
    this.trigger = trigger;
  }

  @Override
  public TriggerResult onElement(
      Arrival<?> arrival, long timestamp, TimeWindow window, TriggerContext context)
      throws Exception {
    return window.getEnd() <= arrival.closedThroughMillis()
        ? TriggerResult.PURGE
        : trigger.onElement(arrival, timestamp, window, context);
  }

  @Override
  public TriggerResult onEventTime(long time, TimeWindow window, TriggerContext context)
      throws Exception {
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
}
