package io.slackwater.window;

import io.slackwater.message.BadInputException;
import io.slackwater.policy.Policy;
import io.slackwater.strategy.EventWindows;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.triggers.Trigger;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;

/** How event time is cut into windows. Each kind brings Flink's assigner for it. */
public sealed interface WindowKind extends Serializable
    permits Tumbling, Sliding, LocalDays, Sessions {
  WindowAssigner<Object, TimeWindow> assigner();

  /** The windows that an event at this time asks to join, earliest first. */
  List<TimeWindow> windowsOf(long eventTimeMillis);

  /** The earliest end, after this time, that any window can have. */
  long nextEndAfter(long millis);

  /** The end of the first of {@link #windowsOf}. */
  default long firstEndOf(long eventTimeMillis) {
    return nextEndAfter(eventTimeMillis);
  }

  /** The end of the last of {@link #windowsOf}. */
  default long lastEndOf(long eventTimeMillis) {
    List<TimeWindow> windows = windowsOf(eventTimeMillis);
    return windows.get(windows.size() - 1).getEnd();
  }

  /** In words: {@code 10m windows every 1m}. */
  String description();

  default Trigger<Object, TimeWindow> trigger(Duration allowedLateness) {
    return allowedLateness.isZero() ? new FiringOnExpiry(0) : assigner().getDefaultTrigger();
  }

  /** Whether an event can belong to several windows, and so be late for only some of them. */
  default boolean overlaps() {
    return false;
  }

  /** Whether windows merge, so that their bounds depend on the events and on the lag. */
  default boolean merges() {
    return false;
  }

  /** Refuses a policy that these windows cannot follow. */
  default void requireSupport(Policy policy) {
    if (policy.auto() != null && regular().isEmpty()) {
      throw new BadInputException(
          "A lag tunes itself only for tumbling and sliding windows, and these are "
              + description()
              + ". Give a fixed lag.");
    }
  }

  /** As the strategies take them; empty unless they all have one length. */
  default Optional<EventWindows> regular() {
    return Optional.empty();
  }
}
