package io.slackwater.analysis.tuning;

import io.slackwater.analysis.Conclusion;
import io.slackwater.analysis.IdleRule;
import io.slackwater.analysis.Losses;
import io.slackwater.analysis.Repartitioning;
import io.slackwater.analysis.Stall;
import io.slackwater.analysis.TapeVerdict;
import io.slackwater.analysis.Waits;
import io.slackwater.analysis.backlog.CatchUpAdvice;
import io.slackwater.analysis.backlog.TapeBacklog;
import io.slackwater.analysis.compare.Comparison;
import io.slackwater.analysis.compare.Disagreement;
import io.slackwater.analysis.doctor.Diagnosis;
import io.slackwater.analysis.doctor.Doctor;
import io.slackwater.analysis.doctor.LateRepeats;
import io.slackwater.analysis.doctor.MostlyLateCheck;
import io.slackwater.finding.Finding;
import io.slackwater.finding.Verdict;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Words;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.PartAmounts;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.WindowOutcome;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Finds the least wait that meets a goal, and says how far to trust it. */
public final class Tuner {
  private static final long MOST_CONFIRMED = 500_000;

  private final TapeDriver tape;
  private final Engine engine;
  private final Experiment experiment;
  private final Goal goal;
  private final Search search;

  private final boolean skipsRepeats;
  private final long neededLagMillis;
  private final TapeBacklog.@Nullable Plan backlog;
  private final PartAmounts.@Nullable Need decider;
  private final Map<Tuning.Purpose, Policy> chosen = new LinkedHashMap<>();

  /** A tuning, and the tape that it is of: the one that was given, or that without its repeats. */
  public record Tuned(Tuning tuning, TapeDriver tape) {}

  private Tuner(
      Engine engine,
      TapeDriver tape,
      Experiment experiment,
      Goal goal,
      Search search,
      long neededLagMillis,
      boolean skipsRepeats,
      TapeBacklog.@Nullable Plan backlog) {
    this.backlog = backlog;
    this.engine = engine;
    this.tape = tape;
    this.experiment = experiment;
    this.goal = goal;
    this.search = search;
    this.skipsRepeats = skipsRepeats;
    this.neededLagMillis = neededLagMillis;
    PartAmounts.Need need = search.decider();
    this.decider = need == null || need.level() == 0 ? null : need;
  }

  /**
   * Tunes the waits of the experiment's first policy. A second engine, if given, confirms them.
   * With a backlog, the target has to hold for that too.
   */
  public static Tuned tune(
      Engine engine,
      Optional<Engine> crossCheck,
      TapeDriver tape,
      Experiment experiment,
      Goal goal,
      TapeBacklog.@Nullable Plan backlog) {
    if (goal.finalTarget() != null && !experiment.rules().takesLateEvents()) {
      throw new BadInputException(
          "--final-target finds an allowed lateness, and "
              + Words.of(experiment.rules())
              + " has none. Use --target alone.");
    }
    Doctor doctor = Doctor.joinNextPass(engine, tape);
    return searched(engine, tape, experiment, goal, false, backlog)
        .tuning(crossCheck, doctor::examine);
  }

  /** Runs the passes that find the least lag. */
  private static Tuner searched(
      Engine engine,
      TapeDriver tape,
      Experiment experiment,
      Goal goal,
      boolean skipsRepeats,
      TapeBacklog.@Nullable Plan backlog) {
    Search search = measure(engine, tape, experiment, goal);
    long behindMillis =
        backlog == null || skipsRepeats
            ? 0
            : backlog.search(
                (behind, ticking) ->
                    measure(engine, behind, ticking, goal).leastLag(goal.target()));
    return new Tuner(
        engine,
        tape,
        experiment,
        goal,
        search,
        Math.max(search.leastLag(goal.target()), behindMillis),
        skipsRepeats,
        backlog);
  }

  private static Search measure(Engine engine, TapeDriver tape, Experiment experiment, Goal goal) {
    return engine.knowsNeededLags()
        ? ExactSearch.measure(engine, tape, experiment, goal)
        : SessionSearch.measure(engine, tape, experiment, goal);
  }

  private Tuned tuning(
      Optional<Engine> crossCheck, Function<Experiment, CompletableFuture<Diagnosis>> examination) {
    List<Policy> policies = candidates();
    // Corrections and backfill would count the repeats twice.
    List<Policy> cures =
        skipsRepeats
            ? List.of()
            : Alternative.withShortLag(experiment, goal, search, neededLagMillis);
    // These three share the trial's pass.
    var examined = examination.apply(experiment.withPolicies(List.of(policy(0, 0))));
    Experiment likely = experiment.withPolicies(List.of(withMargin(null)));
    var mixing = Repartitioning.warnings(engine, tape, likely);
    var idling = IdleRule.warnings(engine, tape, likely);
    List<Policy> tuned =
        AutoVerdict.policy(experiment, goal, neededLagMillis)
            .filter(unused -> !skipsRepeats)
            .stream()
            .toList();
    // For sessions, it would take one more Flink job.
    List<Policy> present =
        Stream.ofNullable(goal.presentLagMillis())
            .filter(lag -> engine.knowsNeededLags())
            .map(lag -> policy(lag, 0))
            .toList();
    List<Policy> compared = Stream.concat(policies.stream(), present.stream()).distinct().toList();
    List<Policy> tried =
        Stream.of(compared, cures, tuned, likelyMargins()).flatMap(List::stream).toList();
    Search.Trial trial = search.tryOut(tried);
    List<Outcome> others =
        trial.outcomes().stream().skip(compared.size()).limit(cures.size() + tuned.size()).toList();
    Outcome today =
        present.isEmpty() ? null : trial.outcomes().get(compared.indexOf(present.get(0)));
    Policy safest = withMargin(trial.holdout() == null ? null : trial.holdout().marginLagMs());
    Search.Trial last = tried.contains(safest) ? trial : search.tryOut(List.of(safest));
    int place = Math.max(0, tried.indexOf(safest));
    Outcome safe = last.outcomes().get(place);
    List<Alternative> cured = others.stream().limit(cures.size()).map(Alternative::of).toList();
    Diagnosis diagnosis = tape.await(examined);
    LateRepeats repeats = diagnosis.repeats();
    if (repeats != null && !skipsRepeats) {
      return searched(engine, repeats.others(), experiment, goal, true, backlog)
          .tuning(crossCheck, same -> examined);
    }
    List<Outcome> listed =
        Stream.concat(
                trial.outcomes().stream().limit(compared.size()),
                Stream.of(safe).filter(it -> !compared.contains(safest)))
            .toList();
    Comparison comparison =
        Comparison.of(
            experiment.withPolicies(listed.stream().map(Outcome::policy).toList()),
            tape.summary(),
            listed);
    Function<Tuning.Purpose, Outcome> outcome =
        purpose -> trial.outcomes().get(policies.indexOf(chosen.get(purpose)));
    boolean inReach = chosen.containsKey(Tuning.Purpose.RECOMMENDED);
    Outcome answer = outcome.apply(inReach ? Tuning.Purpose.RECOMMENDED : Tuning.Purpose.MAX_WAIT);
    Stall stall = comparison.policies().get(policies.indexOf(answer.policy())).stall();
    List<Finding> findings = findings(diagnosis, inReach && stall == null ? safe : answer);
    Optional<Finding> blocker = Verdict.blocker(findings);
    boolean publishes = blocker.isEmpty();
    Outcome rounded = inReach && publishes ? outcome.apply(Tuning.Purpose.ROUNDED) : null;
    Tuning.Shortfall shortfall =
        inReach
            ? null
            : new Tuning.Shortfall(neededLagMillis, Tuning.Choice.of(answer), answer.worstHit());
    Long precision = search.precisionMillis(neededLagMillis);
    var wording = new Wording(experiment, goal, answer, precision);
    CatchUpAdvice advice =
        backlog == null || rounded == null ? null : backlog.advice(engine, safest);
    Long maxDriftMs = advice == null ? null : Long.valueOf(advice.maxDriftMs());
    var tuning =
        new Tuning(
            "slackwater.tune/1",
            blocker.isPresent()
                ? Conclusion.of(
                    "No lag can be recommended.",
                    stall == null ? blocker.get().sentences() : stall.message())
                : wording.ledBy(
                    findings,
                    repeats,
                    safest,
                    (rounded == null
                            ? wording
                                .outOfReach(neededLagMillis)
                                .followedBy(wording.decidedBy(decider))
                            : wording.reached(safe, !safest.equals(rounded.policy()), today))
                        .followedBy(advice == null ? List.of() : advice.sentences())
                        .followedBy(
                            Alternative.toOffer(cured, experiment)
                                .filter(cure -> Alternative.isLong(neededLagMillis, goal))
                                .map(wording::offer)
                                .stream()
                                .toList())
                        .followedBy(Losses.rejected(tape.summary()))
                        .followedBy(tape.await(mixing))),
            tape.summary(),
            comparison.window(),
            experiment.rules(),
            goal,
            answer.totals().received(),
            rounded == null
                ? null
                : Tuning.Choice.of(answer, decider == null ? null : decider.name(), maxDriftMs),
            rounded == null ? null : Tuning.Choice.of(rounded),
            rounded == null ? null : candidate(safe, last.peaks().get(place), false),
            precision,
            Tuning.Choice.of(outcome.apply(Tuning.Purpose.PERCENTILE_RULE)),
            shortfall,
            stall,
            publishes ? trial.holdout() : null,
            rounded == null || crossCheck.isEmpty()
                ? null
                : confirm(crossCheck.get(), answer.policy(), safest),
            publishes
                ? Stream.concat(wording.doubts().stream(), tape.await(idling).stream()).toList()
                : List.of(),
            findings,
            !publishes
                ? List.of()
                : Stream.concat(Stream.ofNullable(rounded), others.stream())
                    .map(Alternative::of)
                    .toList(),
            !publishes || tuned.isEmpty()
                ? null
                : AutoVerdict.of(others.get(cures.size()), goal, neededLagMillis),
            IntStream.range(0, policies.size())
                .mapToObj(i -> candidate(trial.outcomes().get(i), trial.peaks().get(i), publishes))
                .toList(),
            advice,
            rounded == null ? List.of() : wording.grounds(decider, safe),
            search.curve(policies.stream().map(policy -> policy.lag().toMillis()).toList()),
            search.exactCurve(),
            comparison);
    return new Tuned(tuning, tape);
  }

  /** Those with no lag, where most events may well be late, and what the chosen lag adds. */
  private List<Finding> findings(Diagnosis unlagged, Outcome choice) {
    List<Finding> verdict =
        TapeVerdict.blocker(
                tape.summary(), experiment, policy(0, 0), unlagged.totals(), unlagged.watermark())
            .map(List::of)
            .orElseGet(
                () ->
                    Verdict.excusingOpenWindows(
                        TapeVerdict.blocker(tape.summary(), experiment, choice).stream().toList()));
    var byCode = new LinkedHashMap<String, Finding>();
    unlagged.findings().forEach(finding -> byCode.put(finding.code(), finding));
    byCode.remove(MostlyLateCheck.CODE);
    verdict.forEach(
        added -> byCode.merge(added.code(), added, (own, same) -> own.blocks() ? own : same));
    return List.copyOf(byCode.values());
  }

  /**
   * The policy to advise: the round figure, or the holdout's margin if that is longer and allowed.
   */
  private Policy withMargin(@Nullable Long marginMillis) {
    Policy rounded = chosen.get(Tuning.Purpose.ROUNDED);
    if (rounded == null) {
      return policy(goal.longestLagMillis(), 0);
    }
    return marginMillis == null
        ? rounded
        : rounded.withLag(
            ObjectUtils.max(
                rounded.lag(), Duration.ofMillis(Math.min(marginMillis, goal.longestLagMillis()))));
  }

  /** Only the trial shows the margin. If it is one of these, it needs no pass of its own. */
  private List<Policy> likelyMargins() {
    return LongStream.iterate(
            RoundFigures.withMargin(neededLagMillis), it -> RoundFigures.atOrAbove(it + 1))
        .limit(engine.knowsNeededLags() ? 2 : 0)
        .mapToObj(this::withMargin)
        .toList();
  }

  /** Runs the choice on both engines, together with the lag 1 ms below it. */
  private Tuning.Confirmation confirm(Engine crossCheck, Policy least, Policy advised) {
    Policy justShort = least.lag().isZero() ? least : least.withLag(least.lag().minusMillis(1));
    Experiment check =
        experiment.withPolicies(Stream.of(justShort, least, advised).distinct().toList());
    TapeDriver opening = tape.opening(MOST_CONFIRMED);
    Optional<String> disagreement =
        opening.await(
            engine
                .compare(opening, check)
                .thenCombine(
                    crossCheck.compare(opening, check),
                    (own, other) -> Disagreement.inOutcomes(other, own)));
    long events = tape.summary().events();
    boolean whole = events + tape.summary().filtered() <= MOST_CONFIRMED;
    return new Tuning.Confirmation(
        whole ? events : MOST_CONFIRMED, whole, disagreement.orElse(null));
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
    // Backfill goes on where allowed lateness ends, and what it folds in is final too.
    long backfillMillis = policy(lagMillis, 0).revisableFor().toMillis();
    return goal.finalTarget() == null
        ? 0
        : Math.max(0, search.leastLateness(lagMillis, goal.finalTarget()) - backfillMillis);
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
            .filter(
                window -> window.accepted() < window.received() && tape.summary().covers(window))
            .min(
                Comparator.comparingDouble(
                    window -> (double) window.accepted() / window.received()))
            .orElse(null);

    return new Tuning.Candidate(
        Tuning.Choice.of(outcome),
        roles,
        worst,
        Waits.of(outcome.windows(), tape.summary()),
        outcome.totals().revisions(),
        peak);
  }
}
