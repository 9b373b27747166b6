package io.slackwater.analysis.tuning;

import io.slackwater.analysis.Stall;
import io.slackwater.analysis.Waits;
import io.slackwater.analysis.compare.Comparison;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Words;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.Rules;
import io.slackwater.replay.WindowOutcome;
import io.slackwater.tape.Tape;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the least wait that meets a goal, and says how far to trust it. */
public final class Tuner {
  private final Tape tape;
  private final Experiment experiment;
  private final Goal goal;
  private final Search search;
  private final long neededLagMillis;
  private final Map<Tuning.Purpose, Policy> chosen = new LinkedHashMap<>();

  private Tuner(Tape tape, Experiment experiment, Goal goal) {
    this.tape = tape;
    this.experiment = experiment;
    this.goal = goal;
    this.search =
        experiment.windows().merges()
            ? new SessionSearch(tape, experiment, goal)
            : new ExactSearch(tape, experiment, goal);
    this.neededLagMillis = search.leastLag(goal.target());
  }

  /** Tunes the waits of the experiment's first policy. With {@code verify}, Flink confirms them. */
  public static Tuning tune(Tape tape, Experiment experiment, Goal goal, boolean verify) {
    if (goal.finalTarget() != null && experiment.rules() != Rules.FLINK) {
      throw new BadInputException(
          "--final-target finds an allowed lateness, and "
              + Words.of(experiment.rules())
              + " has none. Use --target alone.");
    }
    return new Tuner(tape, experiment, goal).tuning(verify);
  }

  private Tuning tuning(boolean verify) {
    List<Policy> policies = candidates();
    Search.Trial trial = search.tryOut(policies);
    Comparison comparison =
        Comparison.of(experiment.withPolicies(policies), trial.run(), Optional.empty());
    Function<Tuning.Purpose, Outcome> outcome =
        purpose -> trial.run().value().get(policies.indexOf(chosen.get(purpose)));
    boolean inReach = chosen.containsKey(Tuning.Purpose.RECOMMENDED);
    Outcome answer = outcome.apply(inReach ? Tuning.Purpose.RECOMMENDED : Tuning.Purpose.MAX_WAIT);
    Stall stall = comparison.policies().get(policies.indexOf(answer.policy())).stall();
    Outcome rounded = inReach && stall == null ? outcome.apply(Tuning.Purpose.ROUNDED) : null;
    Tuning.Shortfall shortfall =
        inReach
            ? null
            : new Tuning.Shortfall(neededLagMillis, Tuning.Choice.of(answer), answer.worstHit());
    Long precision = search.precisionMillis(neededLagMillis);
    var wording = new Wording(experiment, goal, answer, precision);
    return new Tuning(
        "slackwater.tune/1",
        stall != null
            ? "No lag can be recommended. " + stall.message()
            : rounded == null
                ? wording.outOfReach(neededLagMillis)
                : wording.reached(rounded.policy()),
        trial.run().tape(),
        comparison.window(),
        experiment.rules(),
        goal,
        answer.totals().received(),
        rounded == null ? null : Tuning.Choice.of(answer),
        rounded == null ? null : Tuning.Choice.of(rounded),
        precision,
        Tuning.Choice.of(outcome.apply(Tuning.Purpose.PERCENTILE_RULE)),
        shortfall,
        stall,
        stall == null ? trial.holdout() : null,
        rounded == null || !verify
            ? null
            : Confirmer.confirm(
                tape, experiment, trial.run().tape().events(), answer.policy(), rounded.policy()),
        stall == null ? wording.doubts() : List.of(),
        IntStream.range(0, policies.size())
            .mapToObj(
                i -> candidate(trial.run().value().get(i), trial.peaks().get(i), stall == null))
            .toList(),
        rounded == null
            ? List.of()
            : Snippet.allFor(
                experiment, rounded.policy(), answer.policy().lag(), trial.run().tape().layout()),
        search.curve(policies.stream().map(policy -> policy.lag().toMillis()).toList()),
        comparison);
  }

  /** The policies to show, shortest wait first. */
  private List<Policy> candidates() {
    long latenessMillis = 0;
    if (neededLagMillis <= goal.longestLagMillis()) {
      long roundLag = Math.min(RoundFigures.atOrAbove(neededLagMillis), goal.longestLagMillis());
      latenessMillis = RoundFigures.atOrAbove(latenessFor(roundLag));
      chosen.put(Tuning.Purpose.RECOMMENDED, policy(neededLagMillis, latenessFor(neededLagMillis)));
      chosen.put(Tuning.Purpose.ROUNDED, policy(roundLag, latenessMillis));
    } else {
      chosen.put(Tuning.Purpose.MAX_WAIT, policy(goal.longestLagMillis(), 0));
    }
    chosen.put(Tuning.Purpose.PERCENTILE_RULE, policy(search.percentileRule(), 0));
    List<Policy> policies = new ArrayList<>(new LinkedHashSet<>(chosen.values()));
    for (long lag :
        Stream.concat(Stream.of(0L, neededLagMillis), search.landmarks().stream()).toList()) {
      if (policies.stream().noneMatch(policy -> policy.lag().toMillis() == lag)) {
        policies.add(policy(lag, latenessMillis));
      }
    }
    policies.sort(Comparator.comparing(Policy::lag).thenComparing(Policy::allowedLateness));
    return policies;
  }

  private long latenessFor(long lagMillis) {
    return goal.finalTarget() == null ? 0 : search.leastLateness(lagMillis, goal.finalTarget());
  }

  private Policy policy(long lagMillis, long latenessMillis) {
    long longest = Durations.LONGEST.toMillis();
    return experiment
        .policy()
        .withLag(Duration.ofMillis(Math.min(lagMillis, longest)))
        .withAllowedLateness(Duration.ofMillis(Math.min(latenessMillis, longest)));
  }

  private Tuning.Candidate candidate(Outcome outcome, long peak, boolean trusted) {
    List<Tuning.Purpose> roles =
        chosen.keySet().stream()
            .filter(purpose -> trusted && outcome.policy().equals(chosen.get(purpose)))
            .toList();
    WindowOutcome worst =
        outcome.windows().stream()
            .filter(window -> window.accepted() < window.received())
            .min(
                Comparator.comparingDouble(
                    window -> (double) window.accepted() / window.received()))
            .orElse(null);
    long corrections = outcome.totals().corrected() + outcome.totals().backfilled();
    return new Tuning.Candidate(
        Tuning.Choice.of(outcome), roles, worst, Waits.of(outcome.windows()), corrections, peak);
  }
}
