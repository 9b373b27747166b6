package io.slackwater.analysis.rows;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.slackwater.analysis.Conclusion;
import io.slackwater.policy.Share;
import io.slackwater.replay.rows.OutputRows;
import io.slackwater.replay.rows.RowReplay;
import io.slackwater.replay.rows.TableSummary;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code tune} found of a user's query.
 *
 * @param target the share of the truth's rows that has to be right, in each output
 * @param recommended the least lag tried that meets it; null if none does
 * @param tried every lag that was run, least first
 */
public record RowTuning(
    String schema,
    Conclusion conclusion,
    List<TableSummary> tables,
    @Nullable String vary,
    Share target,
    PolicyRows asWritten,
    @Nullable PolicyRows recommended,
    List<PolicyRows> tried,
    List<String> warnings,
    @JsonIgnore PolicyRows shown) {

  /** {@code longestMillis} is the longest lag allowed. */
  public static RowTuning of(RowReplay query, Share target, long longestMillis) {
    List<OutputRows> truth = query.truth();
    List<TableSummary> tables = query.tables();
    var tried = new TreeMap<Long, PolicyRows>();
    long limitMillis = Math.min(longestMillis, enoughMillis(tables));
    LagSearch.run(
        limitMillis,
        millis ->
            meets(
                target,
                tried.computeIfAbsent(
                    millis, it -> PolicyRows.of(query, truth, Duration.ofMillis(it)))));
    PolicyRows written = PolicyRows.of(query, truth, null);
    if (written.lagMs() != null && written.lagMs() <= longestMillis) {
      tried.putIfAbsent(written.lagMs(), written);
    }
    PolicyRows found =
        tried.values().stream().filter(each -> meets(target, each)).findFirst().orElse(null);
    PolicyRows shown = found == null ? tried.lastEntry().getValue() : found;
    String where =
        query.varied() != null
            ? " for " + query.varied()
            : tables.size() > 1 ? " for every table" : "";
    Conclusion conclusion;
    if (found == null) {
      conclusion =
          Conclusion.of(
                  "No lag that was tried%s gets %s of the rows right.".formatted(where, target),
                  shown.sentence())
              .followedBy(
                  limitMillis == longestMillis
                      ? List.of("--max-wait allows no longer one.")
                      : query.varied() == null
                          ? List.of()
                          : List.of("Another table may need the longer lag."));
    } else if (found.stalled()) {
      conclusion =
          Conclusion.of(
              "No lag can be recommended, since a silent partition stalls the watermark.");
    } else {
      conclusion =
          Conclusion.of(
              "Use a lag of %s%s to get %s of the rows right."
                  .formatted(Durations.format(requireNonNull(found.lagMs())), where, target),
              found.sentence(),
              found.lagMs() == 0
                  ? "No lag is shorter."
                  : "It is the best of the %d lags tried: the shortest that meets the target, where one within 5%% below it does not."
                      .formatted(tried.size()));
    }
    return new RowTuning(
        "slackwater.tune-rows/1",
        conclusion
            .followedBy(written.hasSameLag(shown) ? List.of() : List.of(written.sentence(true)))
            .followedBy(RowComparison.rejected(tables)),
        tables,
        query.varied(),
        target,
        written,
        found == null || found.stalled() ? null : found,
        List.copyOf(tried.values()),
        RowComparison.warnings(query, List.of(shown)),
        shown);
  }

  private static boolean meets(Share target, PolicyRows policy) {
    return policy.outputs().stream()
        .allMatch(it -> it.rows().right() >= target.leastOf(it.rows().truth()));
  }

  /** With this lag the watermark passes no event of any tape, so a longer one changes nothing. */
  private static long enoughMillis(List<TableSummary> tables) {
    LongSummaryStatistics times =
        tables.stream()
            .flatMap(table -> Stream.of(table.firstEventTime(), table.lastEventTime()))
            .filter(Objects::nonNull)
            .mapToLong(Instant::toEpochMilli)
            .summaryStatistics();
    return times.getCount() == 0 ? 0 : times.getMax() - times.getMin() + 2;
  }
}
