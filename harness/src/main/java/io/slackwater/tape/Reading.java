package io.slackwater.tape;

import io.slackwater.event.Event;
import org.jspecify.annotations.Nullable;

/** One pass over a tape. Any thread may use it, one at a time. */
public interface Reading {
  Layout layout();

  /**
   * The next event, or null at the end. It never throws: a fault ends the reading, and {@link
   * Tape#play} reports it.
   */
  @Nullable Event next();
}
