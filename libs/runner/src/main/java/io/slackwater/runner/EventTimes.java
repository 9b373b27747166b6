package io.slackwater.runner;

import io.slackwater.time.Instants;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/** The event time that a job gives each line of a tape. */
final class EventTimes {
  private final LongArrayList times = new LongArrayList();

  /** {@link Instants#NONE} if the job gives it none. */
  long of(long line) {
    return line > times.size() ? Instants.NONE : times.getLong((int) line - 1);
  }

  void expect(int lines) {
    times.ensureCapacity(lines);
  }

  void note(long line, long millis) {
    while (times.size() < line) {
      times.add(Instants.NONE);
    }
    times.set((int) line - 1, millis);
  }
}
