package io.slackwater.analysis;

import io.slackwater.event.Event;
import io.slackwater.replay.TapeSummary;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Learns from the start of a tape whether each source numbers its events on its own. */
public final class IdScope {
  private static final int SAMPLE = 10_000;
  private static final int FEWEST_SHARED = 10;
  private static final int LONGEST_ID = 100;
  private static final Pattern COUNTER = Pattern.compile("\\D*(\\d{1,15})");

  private final Map<String, Use> firstUses = new HashMap<>();
  private final Map<Integer, LongSummaryStatistics> numbersBySource = new HashMap<>();
  private int sampled;
  private int shared;

  private record Use(int sourceHash, long eventTimeMillis) {}

  public void sample(Event event) {
    if (sampled == SAMPLE || event.id().isEmpty()) {
      return;
    }
    sampled++;
    Matcher counter = COUNTER.matcher(event.id());
    if (event.id().length() > LONGEST_ID || !counter.matches()) {
      return;
    }
    var use = new Use(event.source().hashCode(), event.eventTimeMillis());
    numbersBySource
        .computeIfAbsent(use.sourceHash(), unused -> new LongSummaryStatistics())
        .accept(Long.parseLong(counter.group(1)));
    Use first = firstUses.putIfAbsent(event.id(), use);
    if (first != null
        && first.sourceHash() != use.sourceHash()
        && first.eventTimeMillis() != use.eventTimeMillis()) {
      shared++;
    }
  }

  /**
   * An empty memory. It tells sources apart if they share many ids, and each counts upward with few
   * gaps.
   */
  public SeenIds memory(TapeSummary tape) {
    long inOwnCounts =
        numbersBySource.values().stream()
            .filter(
                numbers -> 3 * numbers.getCount() >= 2 * (numbers.getMax() - numbers.getMin() + 1))
            .mapToLong(LongSummaryStatistics::getCount)
            .sum();
    return new SeenIds(
        shared >= FEWEST_SHARED && 3 * shared > sampled && 2 * inOwnCounts > sampled,
        tape.events());
  }
}
