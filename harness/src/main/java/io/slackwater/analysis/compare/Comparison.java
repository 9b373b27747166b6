package io.slackwater.analysis.compare;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.slackwater.analysis.Conclusion;
import io.slackwater.analysis.Document;
import io.slackwater.analysis.PolicyView;
import io.slackwater.analysis.Share;
import io.slackwater.analysis.Stall;
import io.slackwater.analysis.Waits;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Fates;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.Rules;
import io.slackwater.replay.TapeSummary;
import io.slackwater.replay.WindowOutcome;
import io.slackwater.replay.WorstHit;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What {@code compare} found. It names no engine, since both give the same document.
 *
 * @param window the kind of window, in words
 * @param budget null if none was set
 * @param focus the index of the policy that the conclusion sets against the baseline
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
    @JsonIgnore Experiment experiment,
    @JsonIgnore int focus)
    implements Document {
  /** One policy's part. With only totals asked for, the windows and what rests on them are null. */
  public record Entry(
      @JsonUnwrapped PolicyView policy,
      Fates totals,
      @Nullable Instant watermark,
      @Nullable Waits waits,
      @Nullable Stall stall,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable WorstHit worstHit,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<WindowOutcome> windows) {}

  /**
   * A limit on the share that may be late.
   *
   * @param failed the policies that pass it, or that hide their losses behind a stall
   */
  public record Budget(Share maxLate, List<String> failed) {
    @JsonProperty
    public String verdict() {
      String named =
          failed.stream().limit(10).collect(joining(", "))
              + (failed.size() > 10 ? " and more" : "");
      return failed.isEmpty()
          ? "Within the budget of " + maxLate + " late."
          : "Not within the budget of " + maxLate + " late: " + named + ".";
    }
  }

  public static Comparison of(
      Experiment experiment, TapeSummary tape, List<Outcome> outcomes, Optional<Share> maxLate) {
    List<Entry> entries =
        outcomes.stream().map(outcome -> entry(experiment, tape, outcome)).toList();
    boolean byWindow = !experiment.totalsOnly() && !experiment.windows().merges();
    var wording = new ComparisonWording(experiment, entries);
    return new Comparison(
        "slackwater.compare/1",
        wording.conclusion(),
        tape,
        experiment.windows().description(),
        experiment.rules(),
        entries,
        outcomes.stream()
            .skip(1)
            .map(outcome -> Diff.of(outcomes.get(0), outcome, byWindow))
            .toList(),
        maxLate.map(share -> budget(share, entries)).orElse(null),
        experiment,
        wording.focus());
  }

  /** The stall of the first policy that has one. */
  public Optional<Stall> firstStall() {
    return policies.stream().map(Entry::stall).filter(Objects::nonNull).findFirst();
  }

  public boolean withinBudget() {
    return budget == null || budget.failed().isEmpty();
  }

  private static Entry entry(Experiment experiment, TapeSummary tape, Outcome outcome) {
    return new Entry(
        PolicyView.of(outcome.named()),
        outcome.totals(),
        outcome.watermark(),
        Waits.of(outcome.windows()),
        Stall.find(tape, experiment, outcome.policy(), outcome.totals(), outcome.watermark()),
        experiment.totalsOnly() ? null : outcome.worstHit(),
        experiment.totalsOnly() ? null : outcome.windows());
  }

  private static Budget budget(Share maxLate, List<Entry> entries) {
    var failed = new ArrayList<String>();
    for (Entry it : entries) {
      if (it.stall() != null || it.totals().late() > maxLate.mostOf(it.totals().received())) {
        failed.add(it.policy().name());
      }
    }
    return new Budget(maxLate, failed);
  }
}
