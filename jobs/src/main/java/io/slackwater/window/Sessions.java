package io.slackwater.window;

import io.slackwater.message.BadInputException;
import io.slackwater.policy.OnLate;
import io.slackwater.policy.Policy;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.util.List;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.triggers.Trigger;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;

/** Runs of one key's events with no pause longer than {@code gap}. */
public record Sessions(Duration gap) implements WindowKind {
  @Override
  public WindowAssigner<Object, TimeWindow> assigner() {
    return EventTimeSessionWindows.withGap(gap);
  }

  @Override
  public List<TimeWindow> windowsOf(long eventTimeMillis) {
    return List.of(new TimeWindow(eventTimeMillis, firstEndOf(eventTimeMillis)));
  }

  @Override
  public long firstEndOf(long eventTimeMillis) {
    return eventTimeMillis + gap.toMillis();
  }

  @Override
  public long nextEndAfter(long millis) {
    return millis + 1;
  }

  @Override
  public String description() {
    return "sessions with a " + Durations.format(gap) + " gap";
  }

  @Override
  public Trigger<Object, TimeWindow> trigger(Duration allowedLateness) {
    return new FiringOnExpiry(allowedLateness.toMillis());
  }

  @Override
  public boolean merges() {
    return true;
  }

  @Override
  public void requireSupport(Policy policy) {
    WindowKind.super.requireSupport(policy);
    if (policy.onLate() == OnLate.BACKFILL) {
      throw new BadInputException(
          "Sessions cannot backfill: a late event could join sessions that Flink has already"
              + " forgotten. Use --allowed-lateness, with --on-late side-output or drop.");
    }
  }
}
