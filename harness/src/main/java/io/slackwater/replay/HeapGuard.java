package io.slackwater.replay;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Words;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;

/** Stops a run that is filling the heap, before the collector grinds on for minutes. */
final class HeapGuard {
  private static final double FULLEST = 0.9;
  private static final int EVENTS_BETWEEN_LOOKS = 1 << 13;

  // Only the pool of long-lived objects has a usage threshold.
  private static final List<MemoryPoolMXBean> OLD_POOLS =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
          .toList();

  private HeapGuard() {}

  /** Looks at the heap every few thousand events. */
  static void require(long eventsBefore, long events) {
    if (eventsBefore / EVENTS_BETWEEN_LOOKS == events / EVENTS_BETWEEN_LOOKS) {
      return;
    }
    for (MemoryPoolMXBean pool : OLD_POOLS) {
      MemoryUsage live = pool.getCollectionUsage();
      if (live != null && live.getMax() > 0 && live.getUsed() > FULLEST * live.getMax()) {
        throw new BadInputException(
            ("After %s, the tape's keys and windows fill Java's %d MB of memory.\n"
                    + "Try JAVA_OPTS=-Xmx4g, a longer window, or compare --engine sweep --totals-only.")
                .formatted(Words.count(events, "event"), Runtime.getRuntime().maxMemory() >> 20));
      }
    }
  }
}
