package io.slackwater.replay;

import io.slackwater.event.Event;
import io.slackwater.freshness.FeedHistory;
import io.slackwater.freshness.FreshnessRule;
import io.slackwater.time.Instants;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Each feed's history, in bounded memory. */
final class FeedSummaries {
  private static final String OTHERS = "(all further feeds)";
  private static final int FEEDS_WITH_FULL_HISTORY = 1_000;
  private static final int SHORT_HISTORY_GAPS = 14;

  private final FreshnessRule rule;
  private final Map<String, FeedTally> byName = new HashMap<>();

  private @Nullable FeedTally latest;
  private String latestName = "";

  FeedSummaries(FreshnessRule rule) {
    this.rule = rule;
  }

  void observe(Event event) {
    String name = FreshnessRule.feedOf(event);
    FeedTally feed = latest != null && name.equals(latestName) ? latest : find(name);
    feed.events++;
    if (!rule.isFromTheFuture(event.eventTimeMillis(), event.arrivalTimeMillis())) {
      feed.history.observe(event.eventTimeMillis(), feed.gapsKept);
    }
  }

  List<TapeSummary.Feed> summary() {
    return byName.entrySet().stream()
        .map(each -> each.getValue().summary(each.getKey(), rule))
        .sorted(Comparator.comparing(TapeSummary.Feed::name))
        .toList();
  }

  private FeedTally find(String name) {
    latestName = name;
    latest = byName.get(name);
    if (latest == null) {
      int gaps =
          byName.size() < FEEDS_WITH_FULL_HISTORY ? FeedHistory.USUAL_GAPS : SHORT_HISTORY_GAPS;
      latest =
          byName.computeIfAbsent(
              byName.size() < TapeSummary.MOST_FEEDS ? name : OTHERS,
              unused -> new FeedTally(gaps));
    }
    return latest;
  }

  private static final class FeedTally {
    final FeedHistory history = new FeedHistory();
    final int gapsKept;
    long events;

    FeedTally(int gapsKept) {
      this.gapsKept = gapsKept;
    }

    TapeSummary.Feed summary(String name, FreshnessRule rule) {
      return new TapeSummary.Feed(
          name,
          events,
          Instants.orNull(history.watermarkMillis),
          rule.expectedIntervalMillis(name, history));
    }
  }
}
