package io.slackwater.replay;

import io.slackwater.event.Event;
import io.slackwater.event.Filtered;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Hears one pass over a tape, up to the snapshot. It shares no state with other observers. */
public interface Observer<R> {
  void observe(List<Event> events);

  /** Called once, after the last event. */
  R finish();

  /** Whether it also hears {@link Filtered} events, as whatever keeps a watermark has to. */
  default boolean hearsFiltered() {
    return false;
  }

  static <R> Observer<R> of(Consumer<Event> each, Supplier<R> result) {
    return ofBatches(false, events -> events.forEach(each), result);
  }

  static <R> Observer<R> withFiltered(Consumer<Event> each, Supplier<R> result) {
    return ofBatches(true, events -> events.forEach(each), result);
  }

  static <R> Observer<R> ofBatches(
      boolean filtered, Consumer<List<Event>> batches, Supplier<R> result) {
    return new Observer<>() {
      @Override
      public boolean hearsFiltered() {
        return filtered;
      }

      @Override
      public void observe(List<Event> events) {
        batches.accept(events);
      }

      @Override
      public R finish() {
        return result.get();
      }
    };
  }
}
