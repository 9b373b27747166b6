package io.slackwater.limit;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Words;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;

/** Stops a run that is filling the heap, before the collector grinds on for minutes. */
public enum HeapGuard {
  WINDOWS(
      "the tape's keys and windows",
      "longer windows, or a shorter tape.\nFor windows that are not sessions, compare --engine sweep --totals-only needs the least"),
  ROWS("the job's state and rows", "a shorter tape, or fewer lags at a time"),
  PLANS("the script's queries", "or a script with fewer queries");

  private static final double FULLEST = 0.85;
  private static final int EVENTS_BETWEEN_LOOKS = 1 << 13;

  // Only the pool of long-lived objects has a usage threshold.
  private static final List<MemoryPoolMXBean> OLD_POOLS =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
          .toList();

  private final String contents;
  private final String advice;

  HeapGuard(String contents, String advice) {
    this.contents = contents;
    this.advice = advice;
  }

  /** Looks at the heap every few thousand events. */
  public void require(long eventsBefore, long events) {
    if (eventsBefore / EVENTS_BETWEEN_LOOKS != events / EVENTS_BETWEEN_LOOKS) {
      require(events, "event");
    }
  }

  /** Looks at it every few thousand results, which pile up after the last event too. */
  public void requireAtResult(long results) {
    if (results % EVENTS_BETWEEN_LOOKS == 0) {
      require(results, "result");
    }
  }

  /** Looks at it now, after {@code count} of something. */
  public void require(long count, String of) {
    for (MemoryPoolMXBean pool : OLD_POOLS) {
      MemoryUsage live = pool.getCollectionUsage();
      if (live != null && live.getMax() > 0 && live.getUsed() > FULLEST * live.getMax()) {
        throw new BadInputException(
            "After %s, %s fill Java's %d MB of memory.\nTry JAVA_OPTS=-Xmx4g, %s."
                .formatted(
                    Words.count(count, of),
                    contents,
                    Runtime.getRuntime().maxMemory() >> 20,
                    advice));
      }
    }
  }
}
