package io.slackwater.window;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;

/** Windows whose bounds depend on the time alone, never on other events. */
public sealed interface FixedWindows extends WindowKind permits Tumbling, Sliding, LocalDays {
  @Override
  default List<TimeWindow> windowsOf(long eventTimeMillis) {
    // Event-time assigners read neither the element nor the context.
    var windows = new ArrayList<>(assigner().assignWindows(this, eventTimeMillis, null));
    windows.sort(Comparator.comparingLong(TimeWindow::getEnd));
    return windows;
  }
}
