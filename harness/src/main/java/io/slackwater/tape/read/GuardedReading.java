package io.slackwater.tape.read;

import io.slackwater.event.Event;
import io.slackwater.tape.Layout;
import io.slackwater.tape.Reading;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A reading that ends at a fault, and reports it once the pass is over. */
final class GuardedReading implements Reading {
  /** As {@link Reading#next}. */
  interface Batches {
    @Nullable List<Event> next();
  }

  private final Layout layout;
  private final Batches batches;
  private boolean ended;
  private volatile @Nullable Throwable fault;

  GuardedReading(Layout layout, Batches batches) {
    this.layout = layout;
    this.batches = batches;
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public @Nullable List<Event> next() {
    List<Event> events = null;
    try {
      events = ended ? null : batches.next();
    } catch (RuntimeException | Error e) {
      fault = e;
    }
    ended = events == null;
    return events;
  }

  /** Runs the pass. A fault of the tape takes the place of its result, and of its own fault. */
  <R> R feed(Function<Reading, R> pass) {
    try {
      return pass.apply(this);
    } finally {
      throwFault();
    }
  }

  boolean hasFault() {
    return fault != null;
  }

  private void throwFault() {
    if (fault instanceof RuntimeException e) {
      throw e;
    }
    if (fault instanceof Error e) {
      throw e;
    }
  }
}
