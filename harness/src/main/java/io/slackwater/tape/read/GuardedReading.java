package io.slackwater.tape.read;

import io.slackwater.event.Event;
import io.slackwater.tape.Layout;
import io.slackwater.tape.Reading;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A reading that ends at a fault, and reports it once the pass is over. */
public abstract class GuardedReading implements Reading {
  private final Layout layout;
  private long position;
  private boolean ended;
  private volatile @Nullable Throwable fault;

  public GuardedReading(Layout layout) {
    this.layout = layout;
  }

  /** The event at this position, which is the next; null at the end. */
  abstract @Nullable Event read(long position);

  @Override
  public final Layout layout() {
    return layout;
  }

  @Override
  public final @Nullable Event next() {
    Event event = null;
    try {
      event = ended ? null : read(position++);
    } catch (RuntimeException | Error e) {
      fault = e;
    }
    ended = event == null;
    return event;
  }

  /** Runs the pass. A fault of the tape takes the place of its result, and of its own fault. */
  final <R> R feed(Function<Reading, R> pass) {
    R result;
    try {
      result = pass.apply(this);
    } catch (RuntimeException e) {
      throwFault();
      throw e;
    }
    throwFault();
    return result;
  }

  final boolean hasFault() {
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
