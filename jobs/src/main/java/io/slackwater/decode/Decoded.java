package io.slackwater.decode;

import io.slackwater.event.Event;
import io.slackwater.message.UnreadableException;

/** What a Kafka message turned out to be. */
public sealed interface Decoded {
  /**
   * An event, whose position is the message's offset unless it is filtered.
   *
   * @param lacksValue whether its value is 0 because the message has none
   */
  record Read(Event event, boolean lacksValue) implements Decoded {}

  /** A message that could not be read as an event. */
  record Rejected(String reason) implements Decoded {
    public static Rejected of(UnreadableException fault) {
      return new Rejected(fault.reason().replace('\n', ' '));
    }
  }

  /** A message with no value. */
  record Tombstone() implements Decoded {}
}
