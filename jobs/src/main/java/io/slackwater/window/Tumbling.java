package io.slackwater.window;

import io.slackwater.strategy.EventWindows;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;

/** Windows of one size, back to back, starting {@code offset} after the epoch. */
public record Tumbling(Duration size, Duration offset) implements WindowKind {
  public static Tumbling of(Duration size) {
    return new Tumbling(size, Duration.ZERO);
  }

  @Override
  public WindowAssigner<Object, TimeWindow> assigner() {
    return TumblingEventTimeWindows.of(size, offset);
  }

  @Override
  public List<TimeWindow> windowsOf(long eventTimeMillis) {
    long endMillis = nextEndAfter(eventTimeMillis);
    return List.of(new TimeWindow(endMillis - size.toMillis(), endMillis));
  }

  @Override
  public long nextEndAfter(long millis) {
    return TimeWindow.getWindowStartWithOffset(millis, offset.toMillis(), size.toMillis())
        + size.toMillis();
  }

  @Override
  public String description() {
    return Durations.format(size)
        + " windows"
        + (offset.isZero() ? "" : " shifted by " + Durations.format(offset));
  }

  @Override
  public Optional<EventWindows> regular() {
    return Optional.of(EventWindows.tumbling(size).withOffset(offset));
  }
}
