package io.slackwater.engine.sweep;

import io.slackwater.window.LocalDays;
import io.slackwater.window.Sliding;
import io.slackwater.window.Tumbling;
import io.slackwater.window.WindowKind;
import java.time.LocalDate;
import java.time.ZoneId;

/** Window arithmetic that is kept apart from Flink's, so that their agreement is a check. */
sealed interface Grid {
  /** The start of the earliest window that holds this time. */
  long firstStart(long millis);

  long nextStart(long startMillis);

  long end(long startMillis);

  static Grid of(WindowKind windows) {
    if (windows instanceof Tumbling tumbling) {
      return new Regular(
          tumbling.size().toMillis(), tumbling.size().toMillis(), tumbling.offset().toMillis());
    }
    if (windows instanceof Sliding sliding) {
      return new Regular(
          sliding.size().toMillis(), sliding.slide().toMillis(), sliding.offset().toMillis());
    }
    var days = (LocalDays) windows;
    return new Calendar(days.days(), days.zone());
  }

  /** Remembers the last answer, since most events share it and division is slow. */
  final class Regular implements Grid {
    private final long size;
    private final long slide;
    private long first;

    Regular(long size, long slide, long offset) {
      this.size = size;
      this.slide = slide;
      this.first = offset;
    }

    @Override
    public long firstStart(long millis) {
      long past = millis - end(first) + slide;
      if (past < 0 || past >= slide) {
        first += Math.floorDiv(past, slide) * slide;
      }
      return first;
    }

    @Override
    public long nextStart(long startMillis) {
      return startMillis + slide;
    }

    @Override
    public long end(long startMillis) {
      return startMillis + size;
    }
  }

  /** Remembers the last window, since zone arithmetic is slow and most events share one. */
  final class Calendar implements Grid {
    private static final long DAY_MILLIS = 86_400_000;

    private final int days;
    private final ZoneId zone;
    private long startMillis;
    private long endMillis;

    Calendar(int days, ZoneId zone) {
      this.days = days;
      this.zone = zone;
    }

    @Override
    public long firstStart(long millis) {
      if (millis < startMillis || millis >= endMillis) {
        // No zone is a whole day from UTC, so the day before is early enough.
        long day = Math.floorDiv(Math.floorDiv(millis, DAY_MILLIS) - 1, days) * days;
        while (midnight(day + days) <= millis) {
          day += days;
        }
        startMillis = midnight(day);
        endMillis = midnight(day + days);
      }
      return startMillis;
    }

    @Override
    public long nextStart(long start) {
      return end(start);
    }

    @Override
    public long end(long start) {
      firstStart(start);
      return endMillis;
    }

    private long midnight(long epochDay) {
      return LocalDate.ofEpochDay(epochDay).atStartOfDay(zone).toEpochSecond() * 1_000;
    }
  }
}
