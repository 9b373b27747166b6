package io.slackwater.analysis.compare;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.slackwater.analysis.Conclusion;
import io.slackwater.analysis.Losses;
import io.slackwater.analysis.TapeVerdict;
import io.slackwater.analysis.backlog.CatchUpCost;
import io.slackwater.analysis.backlog.TapeBacklog;
import io.slackwater.finding.Finding;
import io.slackwater.policy.Share;
import io.slackwater.replay.Basis;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Fates;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.TapeSummary;
import io.slackwater.scenario.NamedPolicy;
import io.slackwater.settings.Key;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Limits on what may be late or lost, and how the policies fare against them.
 *
 * @param failed the policies that pass a limit, or that have a blocking finding
 */
public record Budget(
    @Nullable Share maxLate, @Nullable Share maxLost, List<String> failed, Conclusion verdict) {
  public static final Key MAX_LOST =
      new Key(
          "max-lost",
          "PERCENT",
          "Exit 1 if any policy loses more than this share, rejects included.");

  private static final int MOST_NAMED = 10;

  /**
   * What the user asked for. {@code maxLate} counts late events and rejects, whatever the basis.
   */
  public record Limits(@Nullable Share maxLate, @Nullable Share maxLost) {
    public static final Limits NONE = new Limits(null, null);
  }

  /** Null if there is no limit. */
  static @Nullable Budget of(
      Limits limits,
      Experiment experiment,
      TapeSummary tape,
      List<Outcome> outcomes,
      @Nullable BacklogComparison backlog) {
    Share maxLate = limits.maxLate();
    Share maxLost = limits.maxLost();
    if (maxLate == null && maxLost == null) {
      return null;
    }
    Predicate<Outcome> isOver =
        each ->
            (maxLate != null && isPassed(maxLate, each.totals().late(), each.totals(), tape))
                || (maxLost != null && losesTooMuch(maxLost, each, experiment.basis(), tape));
    Map<NamedPolicy, CatchUpCost> overBehind =
        Stream.ofNullable(backlog)
            .flatMap(it -> it.policies().stream())
            .filter(it -> isOver.test(it.outcome()))
            .collect(
                toMap(TapeBacklog.Behind::named, TapeBacklog.Behind::cost, (one, same) -> one));
    List<Outcome> over =
        outcomes.stream()
            .filter(
                each ->
                    obstacle(tape, experiment, each).isPresent()
                        || isOver.test(each)
                        || overBehind.containsKey(each.named()))
            .toList();
    List<String> failed = over.stream().map(each -> each.named().name()).toList();

    String budget =
        Stream.of(
                maxLate == null ? "" : maxLate + " late",
                maxLost == null
                    ? ""
                    : maxLost
                        + (experiment.basis().equals(Basis.COUNT) ? " of the events" : "")
                        + experiment.basis().phrase()
                        + " lost")
            .filter(limit -> !limit.isEmpty())
            .collect(joining(" and "));
    String named =
        failed.stream().limit(MOST_NAMED).collect(joining(", "))
            + (failed.size() > MOST_NAMED ? " and more" : "");
    Outcome shown = over.isEmpty() ? outcomes.get(0) : over.get(0);
    Conclusion verdict =
        Conclusion.of(
                failed.isEmpty()
                    ? "Within the budget of " + budget + "."
                    : "Not within the budget of " + budget + ": " + named + ".")
            .followedBy(obstacle(tape, experiment, shown).map(Finding::message).stream().toList())
            .followedBy(
                Losses.of(
                    outcomes.size() == 1 ? "" : shown.named().name(), shown, experiment.basis()))
            .followedBy(
                Stream.ofNullable(overBehind.get(shown.named()))
                    .map(it -> it.sentence(List.of()))
                    .toList())
            .followedBy(Losses.rejected(tape));
    if (maxLost == null && shown.totals().backfilled() > 0) {
      verdict =
          verdict.followedBy(
              List.of("--max-late counts them all the same; --max-lost counts what is missing."));
    }
    return new Budget(maxLate, maxLost, failed, verdict);
  }

  // A rejected record has no known value or key, so it counts against the whole stream alone.
  private static boolean losesTooMuch(Share most, Outcome outcome, Basis basis, TapeSummary tape) {
    Fates totals = outcome.totals();
    return outcome.losesMoreThan(most, basis)
        || (basis.byValue()
            ? tape.rejected() > most.mostOf(tape.events() + tape.rejected())
            : isPassed(most, totals.lost(), totals, tape));
  }

  private static boolean isPassed(Share most, long events, Fates totals, TapeSummary tape) {
    return events + tape.rejected() > most.mostOf(totals.received() + tape.rejected());
  }

  /** Why the counts cannot show that the policy is within any budget. */
  private static Optional<Finding> obstacle(
      TapeSummary tape, Experiment experiment, Outcome outcome) {
    return TapeVerdict.blocker(tape, experiment, outcome)
        .or(() -> TapeVerdict.unaligned(experiment));
  }
}
