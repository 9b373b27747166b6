package io.slackwater.window;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.settings.Key;
import io.slackwater.time.Instants;
import java.io.Serializable;
import java.time.DateTimeException;
import java.time.Instant;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/**
 * A request to move the saved watermark back.
 *
 * @param text as it was given. State remembers it, so that a request acts once
 */
public record WatermarkReset(String text, long millis) implements Serializable {
  static final String NOW = "now";

  public static final Key KEY =
      new Key(
          "reset-watermark",
          "TIME",
          "Once, move a saved watermark that has jumped ahead back to this time, or to now.");

  public static WatermarkReset parse(String text, Instant now) {
    try {
      long millis = (text.equals(NOW) ? now : Instant.parse(text)).toEpochMilli();
      if (millis >= Instants.EARLIEST && millis <= Instants.LATEST) {
        return new WatermarkReset(text, millis);
      }
      throw new DateTimeException("out of range");
    } catch (DateTimeException | ArithmeticException e) {
      throw new BadInputException(
          Printable.quoted(text) + " is not now or a time such as 2026-01-31T12:00:00Z.", e);
    }
  }

  /** Where event time goes on, given how far it had come before the jump. */
  long after(long beforeJumpMillis) {
    if (millis <= beforeJumpMillis && !text.equals(NOW)) {
      throw new SuppressRestartsException(
          new BadInputException(
              "reset-watermark: %s is before the jump. The job had already reached %s, and would publish windows again. Give a later time, or now."
                  .formatted(text, Instants.iso(beforeJumpMillis))));
    }
    return Math.max(millis, beforeJumpMillis + 1);
  }
}
