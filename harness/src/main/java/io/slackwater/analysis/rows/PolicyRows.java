package io.slackwater.analysis.rows;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.slackwater.analysis.backlog.CatchUpCost;
import io.slackwater.finding.Finding;
import io.slackwater.finding.Verdict;
import io.slackwater.policy.Share;
import io.slackwater.rows.OutputRows;
import io.slackwater.rows.RowReplay;
import io.slackwater.rows.RowRun;
import io.slackwater.rows.Trial;
import io.slackwater.rows.Truth;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query's outputs under one lag, each beside its truth.
 *
 * @param lagMs null if the query ran as written, and its tables' lags differ or are not fixed
 * @param stalled whether something held the watermark, so that most rows came at the tape's end
 * @param findings what keeps it from publishing
 * @param backlog the same on the tapes as a backlog, if that was run
 */
public record PolicyRows(
    String name,
    @Nullable Long lagMs,
    boolean stalled,
    LateSummary late,
    List<OutputDiff> outputs,
    @JsonIgnore Trial trial,
    @JsonIgnore List<Finding> findings,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable CatchUpCost catchUp,
    @JsonIgnore @Nullable PolicyRows backlog) {

  /** That of the alignment under which the backlog was read. */
  @JsonProperty
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @Nullable Long maxDriftMs() {
    return catchUp == null ? null : catchUp.maxDriftMs();
  }

  public boolean hasSameLag(PolicyRows other) {
    return Objects.equals(lagMs, other.lagMs);
  }

  static PolicyRows of(RowTrials trials, Trial trial, RowRun run) {
    RowReplay query = trials.job();
    List<Truth> truth = trials.truth();
    List<OutputRows> published = run.outputs();
    List<OutputDiff> outputs =
        IntStream.range(0, truth.size())
            .mapToObj(
                i ->
                    OutputDiff.of(
                        run.traced() == null
                            ? truth.get(i)
                            : truth.get(i).withRows(run.traced().get(i)),
                        published.get(i),
                        run.lateness(),
                        trials.basis()))
            .toList();
    Duration lag = trial.lag();
    Long lagMs = lag == null ? writtenLag(query) : Long.valueOf(lag.toMillis());
    List<Finding> findings = RowFindings.ofRun(truth, published, query.terms());
    return new PolicyRows(
        lagMs == null ? "as written" : "lag " + Durations.format(lagMs),
        lagMs,
        findings.stream()
            .anyMatch(it -> it.blocks() && !it.code().equals(Verdict.NOTHING_PUBLISHED)),
        LateSummary.of(run.lateness()),
        outputs,
        trial,
        findings,
        null,
        null);
  }

  PolicyRows beside(PolicyRows behind, RowRun liveRun, RowRun backlogRun) {
    return new PolicyRows(
        name,
        lagMs,
        stalled,
        late,
        outputs,
        trial,
        findings,
        CatchUpCost.of(
            CatchUpCost.Unit.ROWS,
            behind.judged().stream().mapToLong(it -> it.rows().truth()).sum(),
            faults(),
            behind.faults(),
            CatchUpCost.Held.of(liveRun.state()),
            CatchUpCost.Held.of(backlogRun.state()),
            requireNonNull(backlogRun.course())),
        behind);
  }

  /** All but the sinks of late rows, unless there are no others. */
  List<OutputDiff> judged() {
    List<OutputDiff> others = outputs.stream().filter(output -> !output.takesLateRows()).toList();
    return others.isEmpty() ? outputs : others;
  }

  /** The output with the greatest share of faults. */
  public OutputDiff worstOutput() {
    return Collections.max(
        judged(),
        Comparator.comparingDouble(
            it -> (double) it.rows().faults() / Math.max(1, it.rows().truth())));
  }

  /** Its wrong, missing and extra rows. */
  public long faults() {
    return judged().stream().mapToLong(output -> output.rows().faults()).sum();
  }

  /** Where its late records come from, or that its wrong rows have none. */
  Optional<String> why() {
    return late.sentence()
        .or(
            () ->
                Optional.of("No late record was found behind the rows that are not right.")
                    .filter(unused -> faults() > 0));
  }

  boolean meets(Share target) {
    return judged().stream().allMatch(output -> output.meets(target))
        && (backlog == null || backlog.meets(target));
  }

  boolean isWithin(Share budget) {
    return judged().stream().allMatch(output -> output.isWithin(budget))
        && (backlog == null || backlog.isWithin(budget));
  }

  Optional<Finding> blocker() {
    return Verdict.blocker(findings);
  }

  boolean isUnlagged() {
    return lagMs != null && lagMs == 0;
  }

  /** Its figures, unless it publishes too little for them to mean anything. */
  String sentence(boolean asWritten) {
    return blocker()
        .map(
            finding ->
                under(asWritten) + ", the job does not get its rows out (" + finding.code() + ").")
        .orElseGet(() -> figures(asWritten));
  }

  /** {@code With lag 1s, 7 of 137 rows are wrong or missing, and total is 8.2% low.} */
  String figures(boolean asWritten) {
    OutputDiff worst = worstOutput();
    boolean several = outputs.size() > 1;
    String rows =
        judged().size() > 1 && worst.rows().faults() == 0
            ? "every row of the " + judged().size() + " outputs is right"
            : worst.rows().phrase() + (several ? " in " + worst.name() : "");
    return under(asWritten)
        + ", "
        + rows
        + worst.worstSum().map(sum -> ", and " + sum.name() + " is " + sum.phrase()).orElse("")
        + "."
        + worst.partSentence().map(it -> " " + it).orElse("");
  }

  /** Why its figures may say less than they seem to, where no finding says so. */
  Stream<String> warnings() {
    return Stream.concat(late.all().unknowns().stream(), doubts());
  }

  private Stream<String> doubts() {
    return judged().stream()
        .filter(output -> findings.isEmpty())
        .flatMap(
            output ->
                output.rows().truth() == 0
                    ? Stream.of(
                        output.name()
                            + " has no rows, even with nothing late. "
                            + RowFindings.CHECK_THE_FIELDS)
                    : Stream.of(
                            "With %s, most rows of %s come only because the tape ends. A longer tape would say more."
                                .formatted(name, output.name()))
                        .filter(unused -> output.rows().mostlyPending()));
  }

  private String under(boolean asWritten) {
    return lagMs == null ? "As written" : (asWritten ? "As written, with " : "With ") + name;
  }

  private static @Nullable Long writtenLag(RowReplay query) {
    Set<Long> lags =
        query.tables().stream()
            .filter(
                table ->
                    query.varied() == null
                        ? table.firstEventTime() != null
                        : table.name().equals(query.varied()))
            .map(table -> Objects.requireNonNullElse(table.lagMs(), -1L))
            .collect(toSet());
    return lags.size() == 1 && !lags.contains(-1L) ? lags.iterator().next() : null;
  }
}
