package io.slackwater.report;

import io.slackwater.replay.TapeSummary;
import io.slackwater.time.Durations;
import io.slackwater.time.Instants;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Spells a page's times briefly, by leaving out the date of {@code onlyDay}, if there is one. */
record Times(@Nullable Instant onlyDay) {
  static Times of(TapeSummary tape) {
    Instant first = tape.firstEventTime();
    return new Times(Instants.isSameDay(first, tape.lastEventTime()) ? first : null);
  }

  String instant(@Nullable Instant instant) {
    if (instant == null) {
      return Table.NO_DATA;
    }
    return onlyDay == null ? Instants.readable(instant) : Instants.readableOn(onlyDay, instant);
  }

  String window(Instant start, Instant end) {
    return Instants.readableSpan(onlyDay == null ? Instant.MIN : onlyDay, start, end);
  }

  /** A duration to about three figures, or no data. */
  static String span(@Nullable Long millis) {
    return millis == null ? Table.NO_DATA : Durations.roughly(millis);
  }
}
