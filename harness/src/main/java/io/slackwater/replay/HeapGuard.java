package io.slackwater.replay;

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
      "the tape's keys and windows", "a longer window, or compare --engine sweep --totals-only"),
  ROWS("the job's state and rows", "a shorter tape, or fewer lags at a time");

  private static final double FULLEST = 0.9;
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
    if (eventsBefore / EVENTS_BETWEEN_LOOKS == events / EVENTS_BETWEEN_LOOKS) {
      return;
    }
    for (MemoryPoolMXBean pool : OLD_POOLS) {
      MemoryUsage live = pool.getCollectionUsage();
      if (live != null && live.getMax() > 0 && live.getUsed() > FULLEST * live.getMax()) {
        throw new BadInputException(
            "After %s, %s fill Java's %d MB of memory.\nTry JAVA_OPTS=-Xmx4g, %s."
                .formatted(
                    Words.count(events, "event"),
                    contents,
                    Runtime.getRuntime().maxMemory() >> 20,
                    advice));
      }
    }
  }
}
