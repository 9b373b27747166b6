package io.slackwater.analysis.rows;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.slackwater.analysis.Conclusion;
import io.slackwater.analysis.backlog.CatchUpAdvice;
import io.slackwater.finding.Finding;
import io.slackwater.finding.Terms;
import io.slackwater.finding.Verdict;
import io.slackwater.message.Printable;
import io.slackwater.policy.Share;
import io.slackwater.rows.LagSearch;
import io.slackwater.rows.LateRecord;
import io.slackwater.rows.Meeting;
import io.slackwater.rows.RowReplay;
import io.slackwater.rows.TableSummary;
import io.slackwater.rows.Trial;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code tune} found of a user's query.
 *
 * @param target the share of the truth's rows that has to be right, in each output
 * @param recommended the least lag tried that meets it; null if none does
 * @param tableLags lags that also meet it, where some table can do with less; otherwise empty
 * @param tried every lag that was run, least first
 * @param changes what else the job needs to survive a backlog, in its own terms
 */
public record RowTuning(
    String schema,
    Conclusion conclusion,
    List<TableSummary> tables,
    @Nullable String vary,
    Share target,
    PolicyRows asWritten,
    @Nullable PolicyRows recommended,
    List<TableLag> tableLags,
    List<PolicyRows> tried,
    List<Finding> findings,
    List<String> warnings,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable CatchUpAdvice catchUp,
    @JsonIgnore List<String> changes,
    @JsonIgnore PolicyRows shown,
    @JsonIgnore Terms terms) {
  /** One table's own lag. */
  public record TableLag(String name, long lagMs) {}

  /** {@code longestMillis} is the longest lag allowed. */
  public static RowTuning of(RowTrials given, Share target, long longestMillis) {
    RowReplay query = given.job();
    RowBacklog backlog = given.catchUp() == null ? null : new RowBacklog(given, given.catchUp());
    PolicyRows behind = backlog == null ? null : given.run(Trial.ofLag(null));
    RowTrials trials = backlog == null || behind == null ? given : backlog.safe(behind);
    List<TableSummary> tables = query.tables();
    var tried = new TreeMap<Long, PolicyRows>();
    long limitMillis =
        Math.min(
            longestMillis,
            LagSearch.enoughMillis(
                tables.stream()
                    .flatMap(table -> Stream.of(table.firstEventTime(), table.lastEventTime()))));
    PolicyRows unlagged = trials.run(Duration.ZERO);
    tried.put(0L, unlagged);
    // What blocks the job with no lag blocks it with any.
    boolean searches = !unlagged.meets(target) && unlagged.blocker().isEmpty();
    long expectedMillis =
        !searches
            ? 0
            : unlagged
                .late()
                .all()
                .leastOvershoot(
                    millis ->
                        unlagged.judged().stream().allMatch(it -> it.wouldMeet(target, millis)));
    if (backlog == null) {
      query.expect(
          LagSearch.likelyNear(expectedMillis, limitMillis).stream()
              .map(Duration::ofMillis)
              .map(Trial::ofLag)
              .toList());
    }
    PolicyRows written = behind == null ? trials.run(Trial.ofLag(null)) : behind;
    List<Finding> distortions = new JobDoctor(trials, written).distortions();
    if (searches) {
      LagSearch.leastNear(
          expectedMillis,
          limitMillis,
          millis ->
              tried.computeIfAbsent(millis, it -> trials.run(Duration.ofMillis(it))).meets(target));
    }
    if (backlog == null && written.lagMs() != null && written.lagMs() <= longestMillis) {
      tried.putIfAbsent(written.lagMs(), written);
    }
    PolicyRows shown =
        tried.values().stream()
            .filter(each -> each.meets(target) || (each.isUnlagged() && each.blocker().isPresent()))
            .findFirst()
            .orElse(tried.lastEntry().getValue());
    List<Finding> findings =
        RowFindings.of(
            query,
            shown.isUnlagged() ? shown.findings() : Verdict.excusingOpenWindows(shown.findings()),
            distortions);
    Optional<Finding> obstacle =
        findings.stream()
            .filter(it -> it.blocks() || it.code().equals(RowFindings.WATERMARK_UNUSED))
            .findFirst();
    CatchUpAdvice advice =
        backlog != null && obstacle.isEmpty() && shown.meets(target)
            ? backlog.advice(written, shown)
            : null;
    List<TableLag> own =
        backlog == null && obstacle.isEmpty() && shown.meets(target)
            ? tableLags(trials, target, unlagged, shown)
            : List.of();
    Conclusion conclusion =
        obstacle
            .map(
                it ->
                    Conclusion.of(
                        (it.blocks()
                                ? "No lag can be recommended, since the job does not get its rows out (%s)."
                                : "No lag matters to this job (%s).")
                            .formatted(it.code())))
            .orElseGet(
                () ->
                    answer(trials, target, shown, limitMillis == longestMillis)
                        .followedBy(
                            written.hasSameLag(shown) ? List.of() : List.of(written.sentence(true)))
                        .followedBy(
                            own.isEmpty()
                                ? List.of()
                                : List.of(
                                    own.stream()
                                        .map(
                                            it ->
                                                Durations.format(it.lagMs())
                                                    + " for "
                                                    + Printable.name(it.name(), 40))
                                        .collect(
                                            joining(
                                                ", ",
                                                "A lag for each table also meets it: ",
                                                "."))))
                        .followedBy(advice == null ? List.of() : advice.sentences()));
    return new RowTuning(
        "slackwater.tune-rows/1",
        (obstacle.isEmpty()
                ? RowFindings.ledByDistortion(conclusion, findings, distortions)
                : conclusion)
            .followedBy(RowComparison.rejected(tables)),
        tables,
        query.varied(),
        target,
        written,
        obstacle.isEmpty() && shown.meets(target) ? shown : null,
        own,
        List.copyOf(tried.values()),
        findings,
        RowComparison.warnings(query, List.of(shown)),
        advice,
        backlog == null ? List.of() : backlog.changes(),
        shown,
        query.terms());
  }

  /** The one lag to use. */
  public record Advice(long lagMs) {}

  @JsonProperty
  @Nullable Advice advised() {
    return recommended == null ? null : new Advice(requireNonNull(recommended.lagMs()));
  }

  /** Whether there is a lag to use, or no lag matters. */
  public boolean succeeded() {
    return recommended != null
        || findings.stream().anyMatch(it -> it.code().equals(RowFindings.WATERMARK_UNUSED));
  }

  /**
   * Gives each table the lag with which its own watermark waits for those of its records that the
   * common lag keeps.
   */
  private static List<TableLag> tableLags(
      RowTrials trials, Share target, PolicyRows unlagged, PolicyRows common) {
    long commonMillis = requireNonNull(common.lagMs());
    List<TableLag> lags =
        trials.job().tables().stream()
            .filter(it -> it.firstEventTime() != null)
            .map(TableSummary::name)
            .map(
                table -> {
                  long millis =
                      unlagged.late().all().records().stream()
                          .map(LateRecord::meeting)
                          .filter(
                              it ->
                                  it.origin().record().table().equals(table)
                                      && it.overshootMillis() <= commonMillis)
                          .mapToLong(Meeting::ownOvershootMillis)
                          .max()
                          .orElse(0);
                  return new TableLag(
                      table,
                      Math.min(commonMillis, LagSearch.roundest(millis, millis + millis / 10)));
                })
            .toList();
    if (trials.job().varied() != null
        || lags.size() < 2
        || lags.stream().allMatch(it -> it.lagMs() == commonMillis)) {
      return List.of();
    }
    PolicyRows run =
        trials.run(
            common
                .trial()
                .with(
                    lags.stream()
                        .collect(
                            toMap(
                                TableLag::name,
                                it -> Trial.Change.ofLag(Duration.ofMillis(it.lagMs()))))));
    return run.meets(target) ? lags : List.of();
  }

  private static Conclusion answer(
      RowTrials trials, Share target, PolicyRows shown, boolean atMaxWait) {
    RowReplay query = trials.job();
    String where =
        query.varied() != null
            ? " for " + query.varied()
            : query.tables().stream().filter(it -> it.firstEventTime() != null).count() > 1
                ? " for every table"
                : "";
    if (!shown.meets(target)) {
      return Conclusion.of(
              "No lag that was tried%s gets %s of %s right."
                  .formatted(where, target, trials.basis().phrase()),
              shown.figures(false))
          .followedBy(
              atMaxWait
                  ? List.of("--max-wait allows no longer one.")
                  : query.varied() == null
                      ? List.of()
                      : List.of("Another table may need the longer lag."));
    }
    long lagMillis = requireNonNull(shown.lagMs());
    return Conclusion.of(
        "Use a lag of %s%s to get %s of %s right."
            .formatted(Durations.format(lagMillis), where, target, trials.basis().phrase()),
        shown.figures(false));
  }
}
