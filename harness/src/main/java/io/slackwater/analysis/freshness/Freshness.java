package io.slackwater.analysis.freshness;

import io.slackwater.analysis.Document;
import io.slackwater.freshness.FeedHistory;
import io.slackwater.freshness.FeedStatus;
import io.slackwater.freshness.FreshnessRule;
import io.slackwater.replay.TapeSummary;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What {@code freshness} found.
 *
 * @param savedReport the schema of the saved report that was judged; null for a tape
 * @param afterNow events left out because they came after {@code now}
 * @param feeds sorted by name
 * @param audit null for a saved report, which has no rows
 */
public record Freshness(
    String schema,
    TapeSummary tape,
    @Nullable String savedReport,
    Instant now,
    double factor,
    boolean alarm,
    long afterNow,
    List<FeedStatus> feeds,
    @Nullable RowAudit audit)
    implements Document {
  static Freshness of(
      TapeSummary tape,
      @Nullable String savedReport,
      long nowMillis,
      FreshnessRule rule,
      long afterNow,
      Collection<FeedStatus> judged,
      @Nullable RowAudit audit) {
    var byName = new TreeMap<String, FeedStatus>();
    rule.cadences()
        .keySet()
        .forEach(name -> byName.put(name, rule.judge(name, new FeedHistory(), nowMillis)));
    judged.forEach(feed -> byName.put(feed.name(), feed));
    List<FeedStatus> feeds = List.copyOf(byName.values());
    return new Freshness(
        "slackwater.freshness/1",
        tape,
        savedReport,
        Instant.ofEpochMilli(nowMillis),
        rule.factor(),
        feeds.stream().anyMatch(FeedStatus::alarm),
        afterNow,
        feeds,
        audit);
  }
}
