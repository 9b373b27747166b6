package io.slackwater.analysis.rows;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.slackwater.analysis.Conclusion;
import io.slackwater.analysis.IdleRule;
import io.slackwater.analysis.Losses;
import io.slackwater.finding.Finding;
import io.slackwater.message.Paragraphs;
import io.slackwater.message.Words;
import io.slackwater.policy.Share;
import io.slackwater.rows.RowReplay;
import io.slackwater.rows.TableSummary;
import io.slackwater.time.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What {@code compare} found of a user's query.
 *
 * @param vary the one table whose lag the policies change; null for all
 * @param shown the first policy that has a wrong row, if any has
 */
public record RowComparison(
    String schema,
    Conclusion conclusion,
    List<TableSummary> tables,
    @Nullable String vary,
    List<PolicyRows> policies,
    @Nullable RowBudget budget,
    List<Finding> findings,
    List<String> warnings,
    @JsonIgnore PolicyRows shown) {
  public static final int MOST_POLICIES = 200;
  private static final int MOST_WARNINGS = 3;

  /**
   * A limit on wrong, missing and extra rows together, and apart from that on rejected records.
   *
   * @param failed the policies that pass it in some output, or that have a blocking finding
   */
  public record RowBudget(Share maxLost, List<String> failed, Conclusion verdict) {}

  /** With no lags, the query runs as written. */
  public static RowComparison of(RowTrials trials, List<Duration> lags, @Nullable Share maxLost) {
    RowReplay query = trials.job();
    // The least lag loses all that the others do, so its trace serves them too.
    Duration least = lags.stream().min(Comparator.naturalOrder()).orElse(null);
    Supplier<PolicyRows> played = trials.played(least);
    ForkJoinTask<Map<Duration, PolicyRows>> others =
        ForkJoinTask.adapt(
                () ->
                    lags.parallelStream()
                        .distinct()
                        .filter(lag -> !lag.equals(least))
                        .collect(toMap(lag -> lag, trials::run)))
            .fork();
    PolicyRows strictest = played.get();
    // The sources are checked against the first policy that has a fault. If that is known, it need
    // not wait for the others.
    boolean isFirst = lags.isEmpty() || (lags.get(0).equals(least) && strictest.faults() > 0);
    List<Finding> early = isFirst ? new JobDoctor(trials, strictest).distortions() : List.of();
    List<PolicyRows> policies =
        lags.isEmpty()
            ? List.of(strictest)
            : lags.stream().map(lag -> others.join().getOrDefault(lag, strictest)).toList();
    PolicyRows shown =
        policies.stream().filter(policy -> policy.faults() > 0).findFirst().orElse(policies.get(0));
    List<Finding> distortions = isFirst ? early : new JobDoctor(trials, shown).distortions();
    List<TableSummary> tables = query.tables();
    PolicyRows first = policies.get(0);
    PolicyRows best =
        Collections.min(
            policies,
            Comparator.comparing((PolicyRows policy) -> policy.blocker().isPresent())
                .thenComparingLong(PolicyRows::faults));
    RowBacklog backlog = trials.catchUp() == null ? null : new RowBacklog(trials, trials.catchUp());
    PolicyRows worstBehind =
        Collections.max(
            policies,
            Comparator.comparingLong(
                it -> it.catchUp() == null ? 0 : Math.max(0, it.catchUp().lost() - it.faults())));
    List<Finding> findings =
        RowFindings.of(
            query,
            policies.stream()
                .flatMap(
                    policy ->
                        policy.findings().stream()
                            .map(
                                it ->
                                    policies.size() == 1 ? it : it.about("With " + policy.name())))
                .toList(),
            Stream.concat(
                    distortions.stream(),
                    backlog == null
                        ? Stream.empty()
                        : backlog
                            .finding(worstBehind)
                            .map(
                                it ->
                                    policies.size() == 1
                                        ? it
                                        : it.about("With " + worstBehind.name()))
                            .stream())
                .toList());
    String headline =
        backlog == null
            ? first.sentence(false)
            : "Live, "
                + StringUtils.uncapitalize(first.sentence(false))
                + " "
                + (worstBehind.equals(first)
                    ? backlog.sentence(first)
                    : "With "
                        + worstBehind.name()
                        + ", "
                        + StringUtils.uncapitalize(backlog.sentence(worstBehind)));
    boolean namesBest = !best.equals(first) && best.blocker().isEmpty();
    return new RowComparison(
        "slackwater.compare-rows/1",
        RowFindings.ledByDistortion(Conclusion.of(headline), findings, distortions)
            .followedBy(namesBest ? List.of(best.sentence(false)) : List.of())
            .followedBy(
                shown
                    .why()
                    .map(
                        it ->
                            shown.equals(first) && !namesBest
                                ? it
                                : "With " + shown.name() + ", " + StringUtils.uncapitalize(it))
                    .stream()
                    .toList())
            .followedBy(
                distortions.stream().allMatch(it -> it.cure() == null)
                    ? noneIsEnough(policies, maxLost)
                    : List.of())
            .followedBy(rejected(tables)),
        tables,
        query.varied(),
        policies,
        maxLost == null ? null : budget(maxLost, policies, tables),
        findings,
        warnings(query, policies),
        shown);
  }

  private static List<String> noneIsEnough(List<PolicyRows> policies, @Nullable Share budget) {
    Share most = budget == null ? new Share(BigDecimal.ZERO) : budget;
    if (policies.stream()
        .anyMatch(
            policy ->
                policy.late().records() == 0
                    || policy.judged().stream().allMatch(it -> it.isWithin(most)))) {
      return List.of();
    }
    return List.of(
        (policies.size() == 1 ? "That lag is not enough" : "No lag that was tried is enough")
            + policies
                .get(0)
                .late()
                .neededLagMillis()
                .map(millis -> ": keeping every record takes " + Durations.roughlyUp(millis))
                .orElse("")
            + ". tune finds the least lag that meets a target.");
  }

  public boolean withinBudget() {
    return budget == null || budget.failed().isEmpty();
  }

  static List<String> warnings(RowReplay query, List<PolicyRows> policies) {
    return Stream.of(
            query.tables().stream()
                .filter(TableSummary::truncated)
                .map(table -> Losses.truncated("The tape of " + table.name())),
            query.facts().warnings().stream(),
            policies.stream().flatMap(PolicyRows::warnings).distinct().limit(MOST_WARNINGS),
            Stream.of(IdleRule.MAY_HAVE_DECIDED).filter(unused -> query.metAnIdleJump()))
        .flatMap(Function.identity())
        .toList();
  }

  static List<String> rejected(List<TableSummary> tables) {
    return tables.stream()
        .filter(table -> table.rejected() > 0)
        .map(
            table ->
                "%s of %s could not be read, and the truth lacks %s too."
                    .formatted(
                        Words.count(table.rejected(), "record"),
                        table.name(),
                        table.rejected() == 1 ? "it" : "them"))
        .toList();
  }

  private static RowBudget budget(
      Share most, List<PolicyRows> policies, List<TableSummary> tables) {
    boolean rejects =
        tables.stream().anyMatch(it -> it.rejected() > most.mostOf(it.records() + it.rejected()));

    List<PolicyRows> over =
        policies.stream()
            .filter(policy -> rejects || policy.blocker().isPresent() || !policy.isWithin(most))
            .toList();
    List<String> failed = over.stream().map(PolicyRows::name).toList();
    Conclusion verdict =
        over.isEmpty()
            ? Conclusion.of("Within the budget of " + most + " of the rows wrong or missing.")
            : Conclusion.of(
                    "Not within the budget of "
                        + most
                        + " of the rows wrong or missing: "
                        + Paragraphs.listed(failed)
                        + ".",
                    over.get(0).blocker().map(Finding::message).orElse(over.get(0).sentence(false)))
                .followedBy(
                    Stream.ofNullable(over.get(0).catchUp())
                        .map(it -> it.sentence(List.of()))
                        .toList());
    return new RowBudget(most, failed, verdict.followedBy(rejected(tables)));
  }
}
