package io.slackwater.capture;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;

/**
 * When each record of a tape is due.
 *
 * @param speed a multiple of the recorded pace; infinite for flat out
 */
public record Pace(double speed) {
  public static final Key SPEED =
      new Key("speed", "N", "1 for the recorded pace, 10 for ten times that, or max (default).");

  public static Pace from(Settings settings) {
    return new Pace(settings.read(SPEED, Pace::parse).orElse(Double.POSITIVE_INFINITY));
  }

  boolean isFlatOut() {
    return Double.isInfinite(speed);
  }

  /** How long after the first record one is due that arrived this long after it. */
  long dueNanos(long sinceFirstMillis) {
    return (long) (sinceFirstMillis * 1e6 / speed);
  }

  private static double parse(String text) {
    if (text.equals("max")) {
      return Double.POSITIVE_INFINITY;
    }
    double speed =
        text.matches("[0-9]{1,9}(\\.[0-9]{1,9})?x?")
            ? Double.parseDouble(text.replace("x", ""))
            : 0;
    if (speed == 0) {
      throw new BadInputException(Printable.quoted(text) + " is neither a number above 0 nor max.");
    }
    return speed;
  }
}
