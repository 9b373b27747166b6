package io.slackwater.window;

import org.apache.flink.streaming.api.windowing.triggers.EventTimeTrigger;
import org.apache.flink.streaming.api.windowing.triggers.Trigger;
import org.apache.flink.streaming.api.windowing.triggers.TriggerResult;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;

/**
 * Flink's event-time trigger, also firing when a window's allowed lateness runs out. That serves
 * two ends.
 *
 * <p>Flink reports neither merges nor expiry, and a new session can span an expired one without
 * merging, so the ledger needs this last firing to tell the two apart.
 *
 * <p>With no allowed lateness a window closes as it expires, so the operator's own clean-up timer
 * is enough. That saves each event a second search of Flink's timers.
 */
final class FiringOnExpiry extends Trigger<Object, TimeWindow> {
  private static final long serialVersionUID = 1L;

  private final EventTimeTrigger flink = EventTimeTrigger.create();
  private final long allowedLatenessMillis;

  FiringOnExpiry(long allowedLatenessMillis) {
    this.allowedLatenessMillis = allowedLatenessMillis;
  }

  @Override
  public TriggerResult onElement(
      Object element, long timestamp, TimeWindow window, TriggerContext context) throws Exception {
    return allowedLatenessMillis == 0
        ? TriggerResult.CONTINUE
        : flink.onElement(element, timestamp, window, context);
  }

  @Override
  public TriggerResult onEventTime(long time, TimeWindow window, TriggerContext context) {
    // WindowOperator shows the trigger its own clean-up timer, before it clears the window.
    return time == window.maxTimestamp() + allowedLatenessMillis
        ? TriggerResult.FIRE
        : flink.onEventTime(time, window, context);
  }

  @Override
  public TriggerResult onProcessingTime(long time, TimeWindow window, TriggerContext context) {
    return TriggerResult.CONTINUE;
  }

  @Override
  public boolean canMerge() {
    return true;
  }

  @Override
  public void onMerge(TimeWindow window, OnMergeContext context) {
    flink.onMerge(window, context);
  }

  @Override
  public void clear(TimeWindow window, TriggerContext context) throws Exception {
    flink.clear(window, context);
  }
}
