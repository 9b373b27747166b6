package io.slackwater.analysis.tuning;

import io.slackwater.analysis.Conclusion;
import io.slackwater.analysis.Losses;
import io.slackwater.analysis.compare.ComparisonWording;
import io.slackwater.analysis.doctor.DuplicateIdsCheck;
import io.slackwater.analysis.doctor.LateRepeats;
import io.slackwater.finding.Finding;
import io.slackwater.finding.UnalignedFinding;
import io.slackwater.finding.Verdict;
import io.slackwater.message.Words;
import io.slackwater.policy.Policy;
import io.slackwater.policy.Share;
import io.slackwater.replay.Basis;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Fates;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.PartAmounts;
import io.slackwater.replay.ValueFates;
import io.slackwater.replay.WindowStatus;
import io.slackwater.time.Durations;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts a tuning's answer, and the doubts about it, into words.
 *
 * @param answer the least waits that reach the goal, or else the longest allowed
 */
record Wording(Experiment experiment, Goal goal, Outcome answer, @Nullable Long precisionMillis) {
  private static final int FEWEST_CLOSED_WINDOWS = 10;
  private static final int FEWEST_OF_A_PART = 100;

  /** With no miss in n events, the miss rate is below 3/n at 95% confidence. */
  private static final BigDecimal RULE_OF_THREE = BigDecimal.valueOf(3);

  /** {@code today} is the outcome of the present lag, if that is known. */
  Conclusion reached(Outcome advised, boolean hasMargin, @Nullable Outcome today) {
    return Conclusion.of(
        "Use a lag of " + waits(advised.policy()) + ".",
        "It %s%s."
            .formatted(
                reach(), hasMargin ? ", with a margin, since the delays on this tape vary" : ""),
        today == null
            ? "It loses %s.".formatted(loss(advised))
            : today.policy().equals(advised.policy())
                ? "That is your present lag, which loses %s.".formatted(loss(today))
                : "It loses %s, where your present %s loses %s."
                    .formatted(loss(advised), Durations.format(today.policy().lag()), loss(today)));
  }

  /** What the advice rests on, for whoever reads on. */
  List<String> grounds(PartAmounts.@Nullable Need decider, Outcome advised) {
    return Stream.of(
            List.of(
                "The least lag %sthat %s is %s."
                    .formatted(
                        precisionMillis == null ? "tried " : "", reach(), waits(answer.policy()))),
            decidedBy(decider),
            Losses.worstHit(advised, goal.basis()))
        .flatMap(List::stream)
        .toList();
  }

  private String reach() {
    return "accepts "
        + goal.target()
        + (goal.basis().equals(Basis.COUNT) ? " of the events" : goal.basis().phrase())
        + (goal.finalTarget() == null ? "" : " and ends " + goal.finalTarget() + " complete");
  }

  private String loss(Outcome outcome) {
    ValueFates value = outcome.value();
    String unit = ComparisonWording.unitOf(experiment.windows());
    long lost = outcome.totals().lost();
    return lost == 0
        ? "no " + unit
        : Words.count(lost, unit)
            + (value == null || value.absoluteLost().signum() == 0
                ? " (" + goal.target().percentOf(lost, outcome.totals().received()) + ")"
                : " worth %s (%s of the value)".formatted(value.lostAmount(), value.lostShare()));
  }

  Conclusion outOfReach(long neededLagMillis) {
    Fates totals = answer.totals();
    return Conclusion.of(
        "%s is out of reach within %s, which accepts %s of %s."
            .formatted(
                goal.target() + goal.basis().phrase(),
                Durations.format(answer.policy().lag()),
                Words.number(totals.accepted()),
                Words.count(totals.received(), ComparisonWording.unitOf(experiment.windows()))),
        "It needs a lag of " + Durations.format(neededLagMillis) + ".");
  }

  /** Who needs the longest wait, with a word of caution if that rests on little. */
  List<String> decidedBy(PartAmounts.@Nullable Need decider) {
    if (decider == null) {
      return List.of();
    }
    BigDecimal misses =
        goal.target().complement().fraction().multiply(BigDecimal.valueOf(decider.events()));
    boolean few =
        decider.events() < FEWEST_OF_A_PART
            || (misses.signum() > 0 && misses.compareTo(RULE_OF_THREE) < 0);
    return List.of(
        "The wait is decided by %s%s."
            .formatted(
                goal.basis().name(decider.name()),
                few
                    ? ", which has only "
                        + Words.count(decider.events(), "event")
                        + ", so a single straggler can move it"
                    : ""));
  }

  String offer(Alternative cure) {
    String unit = ComparisonWording.unitOf(experiment.windows());
    return "A job that can publish a result again may wait less: %s loses %s, and costs %s."
        .formatted(
            cure.setting(),
            cure.lost() == 0 ? "no " + unit : Words.count(cure.lost(), unit),
            Words.count(cure.revisions(), "revision"));
  }

  /** Puts first a fault that costs more than the target lets go, since the answer pays for it. */
  Conclusion ledBy(
      List<Finding> findings, @Nullable LateRepeats repeats, Policy advised, Conclusion answered) {
    long spare = goal.target().complement().mostOf(answer.totals().received());
    Conclusion conclusion =
        findings.stream()
            .filter(finding -> distortsTuning(finding, spare, goal.basis()))
            .findFirst()
            .map(
                finding ->
                    answered.ledBy(
                        "A fault distorts this answer (%s): %s"
                            .formatted(finding.code(), finding.message())))
            .orElse(answered);
    return repeats == null
        ? conclusion
        : conclusion.ledBy(
            "Repeats are left out of this answer (%s): with no lag, %s of %s only %s an earlier one. Remove them before the job: %s."
                .formatted(
                    DuplicateIdsCheck.CODE,
                    Words.number(repeats.count()),
                    Words.count(repeats.late(), "late event"),
                    repeats.count() == 1 ? "repeats" : "repeat",
                    repeats.areTakenBy(advised)
                        ? "the lag that the other events need would count some of them twice"
                        : "waiting for them would count them twice, and a budget counts them as lost"));
  }

  List<String> doubts() {
    var doubts = new ArrayList<String>();
    Share strictest = goal.endTarget();
    BigDecimal missed = BigDecimal.ONE.subtract(strictest.fraction());
    long received = answer.totals().received();
    if (missed.signum() == 0) {
      doubts.add(
          "No tape is long enough to support 100%: the next event may come later than any on this one.");
    } else if (missed.multiply(BigDecimal.valueOf(received)).compareTo(RULE_OF_THREE) < 0) {
      long enough = RULE_OF_THREE.divide(missed, 0, RoundingMode.CEILING).longValueExact();
      doubts.add(
          "The tape is too short to support %s: it has %s, and that takes at least %s."
              .formatted(
                  strictest,
                  Words.count(received, ComparisonWording.unitOf(experiment.windows())),
                  Words.number(enough)));
    }
    long closed =
        answer.windows().stream().filter(window -> window.status() != WindowStatus.OPEN).count();
    if (closed < FEWEST_CLOSED_WINDOWS) {
      doubts.add(
          "The tape closes %s, and events are lost only after a closing. Record a longer one."
              .formatted(Words.count(closed, "window")));
    }
    if (precisionMillis == null) {
      doubts.add(
          "Sessions merge differently under each lag, so this is the best that was tried on Flink, not a proven least.");
    } else if (precisionMillis > 0) {
      doubts.add(
          "To fit in memory, needed lags of this size were rounded up by at most "
              + Durations.format(precisionMillis)
              + ".");
    }
    return doubts;
  }

  private static String waits(Policy policy) {
    String lateness =
        policy.allowedLateness().isZero()
            ? ""
            : " with " + Durations.format(policy.allowedLateness()) + " of allowed lateness";
    return Durations.format(policy.lag()) + lateness;
  }

  /** Whether a lag tuned on this tape answers to the fault, given how many events it may miss. */
  private static boolean distortsTuning(Finding finding, long spareEvents, Basis basis) {
    return switch (finding.code()) {
      case "duplicate-ids", Verdict.STALLED_PARTITION -> false;
      case UnalignedFinding.CODE -> true;
      case "no-arrival-clock" -> finding.severity() != Finding.Severity.INFO;
      case "missing-value" ->
          finding.severity() != Finding.Severity.INFO
              && basis.byValue()
              && finding.cost().events() > spareEvents;
      default ->
          finding.severity() == Finding.Severity.ERROR && finding.cost().events() > spareEvents;
    };
  }
}
