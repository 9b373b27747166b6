package io.slackwater.analysis.tuning;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.slackwater.analysis.Conclusion;
import io.slackwater.analysis.Document;
import io.slackwater.analysis.Stall;
import io.slackwater.analysis.Waits;
import io.slackwater.analysis.backlog.CatchUpAdvice;
import io.slackwater.analysis.compare.Comparison;
import io.slackwater.finding.Finding;
import io.slackwater.message.Words;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Basis;
import io.slackwater.replay.Fates;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.PartAmounts;
import io.slackwater.replay.Rules;
import io.slackwater.replay.TapeSummary;
import io.slackwater.replay.ValueFates;
import io.slackwater.replay.WindowOutcome;
import io.slackwater.replay.WorstHit;
import io.slackwater.scenario.NamedPolicy;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code tune} found.
 *
 * @param recommended the least waits that reach the goal; null if it is out of reach or the stream
 *     is stalled
 * @param rounded a round figure at or above the recommended one
 * @param advised the one to use: the round figure, with any margin that the holdout calls for
 * @param precisionMs how far the recommended lag may be above the true least: 0 unless needed lags
 *     were rounded up to fit in memory, and null for sessions, where it is the best that was tried
 * @param percentileRule what the target percentile of the disorder would have given
 * @param shortfall null unless the longest wait allowed misses the target
 * @param findings what {@code doctor} finds with no lag
 * @param auto null where no lag can tune itself
 * @param grounds sentences on what the advice rests on
 * @param comparison the candidates side by side, in the order of {@code candidates}, and then any
 *     other present or advised lag
 */
public record Tuning(
    String schema,
    Conclusion conclusion,
    TapeSummary tape,
    String window,
    Rules rules,
    Goal goal,
    long received,
    @Nullable Choice recommended,
    @Nullable Choice rounded,
    @Nullable Candidate advised,
    @Nullable Long precisionMs,
    Choice percentileRule,
    @Nullable Shortfall shortfall,
    @Nullable Stall stall,
    @Nullable Holdout holdout,
    @Nullable Confirmation confirmation,
    List<String> warnings,
    List<Finding> findings,
    List<Alternative> alternatives,
    @Nullable AutoVerdict auto,
    List<Candidate> candidates,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable CatchUpAdvice catchUp,
    List<String> grounds,
    @JsonIgnore List<LagCurve.Point> curve,
    @JsonIgnore @Nullable LagCurve exactCurve,
    @JsonIgnore Comparison comparison)
    implements Document {
  /** A lag and an allowed lateness, and what they do on this tape. */
  public record Choice(
      long lagMs,
      long allowedLatenessMs,
      long accepted,
      long corrected,
      long late,
      long lost,
      @Nullable ValueFates value,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String decidedBy,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long maxDriftMs) {
    static Choice of(Outcome outcome) {
      return of(outcome, null, null);
    }

    /** {@code decidedBy} is the key, source or partition that needs this lag. */
    static Choice of(Outcome outcome, @Nullable String decidedBy, @Nullable Long maxDriftMs) {
      Fates totals = outcome.totals();
      return new Choice(
          outcome.policy().lag().toMillis(),
          outcome.policy().allowedLateness().toMillis(),
          totals.accepted(),
          totals.corrected(),
          totals.late(),
          totals.lost(),
          outcome.value(),
          decidedBy,
          maxDriftMs);
    }

    /** {@code base} with these waits. */
    public Policy applyTo(Policy base) {
      return base.withLag(Duration.ofMillis(lagMs))
          .withAllowedLateness(Duration.ofMillis(allowedLatenessMs));
    }
  }

  /**
   * One row of the trade-off.
   *
   * @param roles why it is listed, if for more than its place on the curve
   * @param worstWindow the one with the least share accepted; null if every one is complete
   * @param corrections the revisions that events set off after their window closed
   */
  public record Candidate(
      @JsonUnwrapped Choice choice,
      List<Purpose> roles,
      @Nullable WindowOutcome worstWindow,
      @Nullable Waits waits,
      long corrections,
      long peakOpenWindows) {}

  /** Why a candidate is listed. */
  public enum Purpose {
    RECOMMENDED,
    ROUNDED,
    MAX_WAIT,
    PERCENTILE_RULE
  }

  /**
   * What can be had within the longest wait, and who stands in the way.
   *
   * @param neededLagMs the lag that the target needs
   */
  public record Shortfall(long neededLagMs, Choice best, WorstHit inTheWay) {}

  /**
   * The lag chosen on the first 70% of the tape, and what it does on the rest.
   *
   * @param marginLagMs if it misses the target, a lag with a quarter to spare on both stretches
   * @param worst what it misses by a basis other than the plain count
   */
  public record Holdout(
      long lagMs,
      long received,
      long accepted,
      boolean meetsTarget,
      @Nullable Long marginLagMs,
      @JsonIgnore Goal goal,
      @JsonIgnore PartAmounts.@Nullable Part worst) {
    public String sentence() {
      Basis basis = goal.basis();
      String missed =
          worst != null && worst.lost().signum() == 0
              ? "nothing on the rest"
              : worst == null
                  ? "%s of the other %s (%s)"
                      .formatted(
                          Words.number(received - accepted),
                          Words.number(received),
                          goal.target().percentOf(received - accepted, received))
                  : "%s of the %s%s on the rest"
                      .formatted(
                          Words.percent(worst.lost(), worst.received(), goal.target().fraction()),
                          basis.byValue() ? "value" : "events",
                          basis.each() == null ? "" : " of " + basis.name(worst.name()));
      return "A lag of %s, chosen on the first 70%% of the tape, misses %s. That %s the target."
          .formatted(Durations.format(lagMs), missed, meetsTarget ? "meets" : "falls short of");
    }
  }

  /**
   * The sweep's choice, run again on real Flink.
   *
   * @param events how many events, from the start of the tape, were replayed
   * @param disagreement null if every count agreed
   */
  public record Confirmation(long events, boolean wholeTape, @Nullable String disagreement) {
    public String sentence() {
      String part = (wholeTape ? "all " : "the first ") + Words.count(events, "event");
      return disagreement == null
          ? "Confirmed on real Flink, with " + part + "."
          : "Real Flink gave other counts on " + part + ".";
    }
  }

  /** Where a policy that is listed stands in the comparison. */
  public int placeOf(Choice choice) {
    List<NamedPolicy> all = comparison.experiment().policies();
    return all.stream()
        .map(NamedPolicy::policy)
        .toList()
        .indexOf(choice.applyTo(all.get(0).policy()));
  }

  /** Whether there is a recommendation that nothing contradicts. */
  public boolean succeeded() {
    return recommended != null && (confirmation == null || confirmation.disagreement() == null);
  }
}
