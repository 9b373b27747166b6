package io.slackwater.window;

import io.slackwater.event.Event;

/**
 * The event behind a correction.
 *
 * @param id empty if it has none
 * @param position its place in the input
 */
public record Cause(String id, long position, boolean retraction) {
  public static final Cause UNNAMED = new Cause("", 0, false);

  public static Cause of(Event event) {
    return new Cause(event.id(), event.position(), event.retraction());
  }
}
