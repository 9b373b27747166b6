package io.slackwater.window;

import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** Labels a pane with its key, window and watermark as it fires. */
final class ToFiring<A> extends ProcessWindowFunction<Pane<A>, Firing<A>, String, TimeWindow> {
  private static final long serialVersionUID = 1L;

  @Override
  public void process(
      String key, Context context, Iterable<Pane<A>> panes, Collector<Firing<A>> out) {
    Pane<A> pane = panes.iterator().next();
    TimeWindow window = context.window();
    boolean cameAfterClosing = pane.lastWatermarkMillis() >= window.maxTimestamp();
    out.collect(
        new Firing<>(
            key,
            window.getStart(),
            window.getEnd(),
            pane.aggregate(),
            pane.events(),
            context.currentWatermark(),
            cameAfterClosing ? pane.lastCause() : null));
  }
}
