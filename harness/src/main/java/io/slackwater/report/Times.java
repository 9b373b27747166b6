package io.slackwater.report;

import io.slackwater.replay.TapeSummary;
import io.slackwater.time.Durations;
import io.slackwater.time.Instants;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Spells a page's times briefly, by leaving out the date where it is the tape's only one. */
final class Times {
  private final String onlyDate;

  private Times(String onlyDate) {
    this.onlyDate = onlyDate;
  }

  static Times of(TapeSummary tape) {
    String first = dateOf(tape.firstEventTime());
    return new Times(first.equals(dateOf(tape.lastEventTime())) ? first : "");
  }

  /** Leaves out the date of this instant. */
  static Times on(Instant day) {
    return new Times(dateOf(day));
  }

  String instant(@Nullable Instant instant) {
    return instant == null ? Table.NO_DATA : without(onlyDate, instant);
  }

  String window(Instant start, Instant end) {
    return instant(start) + "–" + without(dateOf(start), end);
  }

  /** A duration to about three figures, or no data. */
  static String span(@Nullable Long millis) {
    return millis == null ? Table.NO_DATA : Durations.roughly(millis);
  }

  private static String without(String date, Instant instant) {
    return Instants.readable(instant).substring(dateOf(instant).equals(date) ? date.length() : 0);
  }

  private static String dateOf(Instant instant) {
    String text = Instants.readable(instant);
    return text.substring(0, text.indexOf(' ') + 1);
  }
}
