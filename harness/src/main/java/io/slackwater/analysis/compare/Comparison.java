package io.slackwater.analysis.compare;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.slackwater.analysis.Conclusion;
import io.slackwater.analysis.Document;
import io.slackwater.analysis.Losses;
import io.slackwater.analysis.PolicyView;
import io.slackwater.analysis.Stall;
import io.slackwater.analysis.TapeVerdict;
import io.slackwater.analysis.Waits;
import io.slackwater.analysis.backlog.CatchUpCost;
import io.slackwater.finding.Finding;
import io.slackwater.policy.Share;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Fates;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.PartAmounts;
import io.slackwater.replay.Rules;
import io.slackwater.replay.TapeSummary;
import io.slackwater.replay.ValueFates;
import io.slackwater.replay.WindowOutcome;
import io.slackwater.replay.WorstHit;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * What {@code compare} found. It names no engine, since both give the same document.
 *
 * @param window the kind of window, in words
 * @param budget null if none was set
 * @param findings what keeps a policy from publishing, once for each kind
 * @param focus the index of the policy that the conclusion sets against the first
 * @param baseline an earlier tape; null if none was named
 */
public record Comparison(
    String schema,
    Conclusion conclusion,
    TapeSummary tape,
    String window,
    Rules rules,
    List<Entry> policies,
    List<Diff> diffs,
    @Nullable Budget budget,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Baseline baseline,
    List<Finding> findings,
    List<String> warnings,
    @JsonIgnore Experiment experiment,
    @JsonIgnore int focus)
    implements Document {
  /** One policy's part. With only totals asked for, the windows and what rests on them are null. */
  public record Entry(
      @JsonUnwrapped PolicyView policy,
      @JsonProperty("totals") Totals figures,
      @Nullable Instant watermark,
      @Nullable Waits waits,
      @Nullable Stall stall,
      @JsonIgnore @Nullable Finding blocker,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable WorstHit worstHit,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<PartAmounts.Part> each,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<WindowOutcome> windows,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable CatchUpCost catchUp) {
    public Fates totals() {
      return figures.counts();
    }
  }

  /** The counts, and the sums of their values; those are null if the tape has no value field. */
  public record Totals(@JsonUnwrapped Fates counts, @Nullable ValueFates value) {}

  /** With no budget, no earlier tape and no warning. */
  public static Comparison of(Experiment experiment, TapeSummary tape, List<Outcome> outcomes) {
    return of(experiment, tape, outcomes, Budget.Limits.NONE, null, List.of(), null);
  }

  public static Comparison of(
      Experiment experiment,
      TapeSummary tape,
      List<Outcome> outcomes,
      Budget.Limits limits,
      @Nullable Baseline earlier,
      List<String> warnings,
      @Nullable BacklogComparison backlog) {
    List<Entry> entries =
        IntStream.range(0, outcomes.size())
            .mapToObj(
                i ->
                    entry(
                        experiment,
                        tape,
                        outcomes.get(i),
                        backlog == null ? null : backlog.policies().get(i).cost()))
            .toList();
    boolean byWindow = !experiment.totalsOnly() && !experiment.windows().merges();
    var wording = new ComparisonWording(experiment, entries);
    Conclusion live = wording.conclusion(outcomes, earlier);
    return new Comparison(
        "slackwater.compare/1",
        (backlog == null ? live : backlog.concluding(live)).followedBy(Losses.rejected(tape)),
        tape,
        experiment.windows().description(),
        experiment.rules(),
        entries,
        outcomes.stream()
            .skip(1)
            .map(outcome -> Diff.of(outcomes.get(0), outcome, byWindow))
            .toList(),
        Budget.of(limits, experiment, tape, outcomes, backlog),
        earlier,
        Stream.concat(
                findings(experiment, entries).stream(),
                backlog == null ? Stream.empty() : Stream.ofNullable(backlog.finding()))
            .toList(),
        warnings,
        experiment,
        wording.focus());
  }

  private static List<Finding> findings(Experiment experiment, List<Entry> entries) {
    var byCode = new LinkedHashMap<String, Finding>();
    for (Entry entry : entries) {
      Finding found = entry.blocker();
      if (found != null) {
        boolean isPlain = entries.size() == 1 || entry.stall() != null;
        byCode.putIfAbsent(
            found.code(), isPlain ? found : found.about("With " + entry.policy().name()));
      }
    }
    return Stream.concat(byCode.values().stream(), TapeVerdict.unaligned(experiment).stream())
        .toList();
  }

  public boolean withinBudget() {
    return budget == null || budget.failed().isEmpty();
  }

  private static Entry entry(
      Experiment experiment, TapeSummary tape, Outcome outcome, @Nullable CatchUpCost catchUp) {
    return new Entry(
        PolicyView.of(outcome.named(), outcome.lagMillis()),
        new Totals(outcome.totals(), outcome.value()),
        outcome.watermark(),
        Waits.of(outcome.windows(), tape),
        Stall.find(tape, experiment, outcome.policy(), outcome.totals(), outcome.watermark()),
        TapeVerdict.blocker(tape, experiment, outcome).orElse(null),
        experiment.totalsOnly() ? null : outcome.worstHit(),
        outcome.each(),
        experiment.totalsOnly() ? null : outcome.windows(),
        catchUp);
  }

  /** The share that a budget holds the policies to; 0 if there is none. */
  public Share limit() {
    Share limit =
        budget == null ? null : ObjectUtils.firstNonNull(budget.maxLost(), budget.maxLate());
    return limit == null ? new Share(BigDecimal.ZERO) : limit;
  }
}
