package io.slackwater.window;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.triggers.EventTimeTrigger;
import org.apache.flink.streaming.api.windowing.triggers.Trigger;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;

/** Whole calendar days in a zone, counted from 1970-01-01. A day may last 23 or 25 hours. */
public record LocalDays(int days, ZoneId zone) implements WindowKind {
  @Override
  public WindowAssigner<Object, TimeWindow> assigner() {
    return new Assigner(this);
  }

  @Override
  public List<TimeWindow> windowsOf(long eventTimeMillis) {
    return List.of(windowOf(eventTimeMillis));
  }

  @Override
  public long nextEndAfter(long millis) {
    return windowOf(millis).getEnd();
  }

  @Override
  public String description() {
    return days + "d windows in " + zone;
  }

  private TimeWindow windowOf(long millis) {
    long day = LocalDate.ofInstant(Instant.ofEpochMilli(millis), zone).toEpochDay();
    long first = day - Math.floorMod(day, days);
    // Where clocks go back across midnight, the repeated hour belongs to the day already begun.
    if (millis >= startOf(first + days)) {
      first += days;
    }
    return new TimeWindow(startOf(first), startOf(first + days));
  }

  private long startOf(long epochDay) {
    return LocalDate.ofEpochDay(epochDay).atStartOfDay(zone).toInstant().toEpochMilli();
  }

  /** Flink's DataStream API has only fixed offsets, which drift when the clocks change. */
  private static final class Assigner extends WindowAssigner<Object, TimeWindow> {
    private static final long serialVersionUID = 1L;

    private final LocalDays calendar;

    Assigner(LocalDays calendar) {
      this.calendar = calendar;
    }

    @Override
    public Collection<TimeWindow> assignWindows(
        Object element, long timestamp, WindowAssignerContext context) {
      return calendar.windowsOf(timestamp);
    }

    @Override
    public Trigger<Object, TimeWindow> getDefaultTrigger() {
      return EventTimeTrigger.create();
    }

    /** Flink 1.20 calls this one. */
    @SuppressWarnings({"unused", "EffectivelyPrivate"})
    public Trigger<Object, TimeWindow> getDefaultTrigger(StreamExecutionEnvironment flink) {
      return getDefaultTrigger();
    }

    @Override
    public TypeSerializer<TimeWindow> getWindowSerializer(ExecutionConfig config) {
      return new TimeWindow.Serializer();
    }

    @Override
    public boolean isEventTime() {
      return true;
    }
  }
}
