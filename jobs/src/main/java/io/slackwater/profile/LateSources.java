package io.slackwater.profile;

import static java.util.Comparator.comparingLong;

import io.slackwater.profile.LagProfile.LateSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the sources with the most late events in bounded memory, as Misra and Gries do. Counts are
 * exact while there are few sources, and otherwise too low.
 */
public final class LateSources {
  private static final int MOST_KEPT = 1000;

  private final Map<String, Long> counts = new HashMap<>();

  public void add(String source, long late) {
    counts.merge(source, late, Long::sum);
    if (counts.size() > MOST_KEPT) {
      long least = counts.values().stream().min(Long::compare).orElseThrow();
      counts.replaceAll((name, count) -> count - least);
      counts.values().removeIf(count -> count == 0);
    }
  }

  public List<LateSource> worst(int most) {
    return counts.entrySet().stream()
        .map(it -> new LateSource(it.getKey(), it.getValue()))
        .sorted(comparingLong(LateSource::late).reversed().thenComparing(LateSource::name))
        .limit(most)
        .toList();
  }
}
