package io.slackwater.analysis.passes;

import io.slackwater.analysis.IdleRule;
import io.slackwater.analysis.Repartitioning;
import io.slackwater.analysis.Replay;
import io.slackwater.analysis.backlog.TapeBacklog;
import io.slackwater.analysis.compare.BacklogComparison;
import io.slackwater.analysis.compare.Baseline;
import io.slackwater.analysis.compare.Budget;
import io.slackwater.analysis.compare.Comparison;
import io.slackwater.analysis.compare.Disagreement;
import io.slackwater.analysis.doctor.Diagnosis;
import io.slackwater.analysis.doctor.Doctor;
import io.slackwater.analysis.explain.Explainer;
import io.slackwater.analysis.explain.Explanation;
import io.slackwater.analysis.explain.Subject;
import io.slackwater.analysis.page.Page;
import io.slackwater.analysis.page.Pages;
import io.slackwater.analysis.tuning.Goal;
import io.slackwater.analysis.tuning.Tuner;
import io.slackwater.analysis.tuning.Tuning;
import io.slackwater.replay.Basis;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.Playback;
import io.slackwater.replay.TapeDriver;
import io.slackwater.tape.Tape;
import io.slackwater.time.Instants;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Each command's passes over its tape. Work that is asked for before a pass runs shares that pass,
 * and what comes back is finished.
 */
public final class Passes {
  private final Tape tape;
  private final Experiment experiment;
  private final EngineChoice engines;
  private final Engine analyst;
  private final TapeDriver driver;
  private TapeBacklog.@Nullable Request request;

  /** A result, and the warnings that it does not hold itself. */
  public record Warned<R>(R result, List<String> warnings) {}

  /**
   * A result that a second engine may have checked.
   *
   * @param disagreement null if they agree, or there was only one
   */
  public record Checked<R>(R result, @Nullable String disagreement) {}

  /** A result, and its page if that was asked for. */
  public record Paged<R>(R result, @Nullable Page page) {}

  public Passes(Tape tape, Experiment experiment, EngineChoice engines) {
    this.tape = tape;
    this.experiment = experiment;
    this.engines = engines;
    this.analyst = engines.analyst();
    this.driver = new TapeDriver(tape, experiment);
  }

  /**
   * Has it also read the tape as a backlog, which takes a few more passes. Null leaves that out.
   */
  public Passes catchingUp(TapeBacklog.@Nullable Request given) {
    request = given;
    return this;
  }

  /** One pass, one of the baseline if there is one, and a few more for a page. */
  public Paged<Checked<Comparison>> compare(
      Budget.Limits limits, Optional<Supplier<Tape>> baseline, boolean withPage) {
    if (!withPage) {
      return new Paged<>(compare(limits, baseline), null);
    }
    tape.expectSeveralPasses();
    Doctor doctor = Doctor.joinNextPass(analyst, driver);
    Pages pages = Pages.joinNextPass(analyst, driver, experiment);
    Checked<Comparison> compared = compare(limits, baseline);
    List<String> doubts =
        compared.disagreement() == null
            ? List.of()
            : List.of("The Flink and sweep engines disagree.");
    return new Paged<>(compared, pages.of(compared.result(), doubts, doctor));
  }

  /** One pass to search, one to try the candidates, and more for cures, Flink and a page. */
  public Paged<Tuning> tune(Goal goal, boolean withPage) {
    tape.expectSeveralPasses();
    try (TapeBacklog backlog = backlog()) {
      TapeBacklog.Plan plan = backlog == null ? null : backlog.plan();
      Experiment safe = plan == null ? experiment : plan.safe;
      Pages early = withPage ? Pages.joinNextPass(analyst, driver, safe) : null;
      Tuner.Tuned tuned = Tuner.tune(analyst, engines.crossCheck(), driver, safe, goal, plan);
      Pages pages =
          early == null || tuned.tape().equals(driver)
              ? early
              : Pages.joinNextPass(analyst, tuned.tape(), safe);
      return new Paged<>(tuned.tuning(), pages == null ? null : pages.of(tuned.tuning()));
    }
  }

  /** One pass. */
  public Warned<Checked<Replay>> replay() {
    var idling = IdleRule.warnings(analyst, driver, experiment);
    var second = engines.crossCheck().map(engine -> engine.replay(driver, experiment));
    Playback playback = driver.await(engines.counter().replay(driver, experiment));
    return new Warned<>(
        new Checked<>(
            Replay.of(experiment, driver.summary(), playback),
            second
                .flatMap(other -> Disagreement.inPlaybacks(playback, driver.await(other)))
                .orElse(null)),
        driver.await(idling));
  }

  /** One pass to learn what is usual, one for faults, and more for cures. */
  public Warned<Diagnosis> diagnose() {
    tape.expectSeveralPasses();
    var idling = IdleRule.warnings(analyst, driver, experiment);
    try (TapeBacklog backlog = backlog()) {
      Diagnosis diagnosis =
          driver.await(
              Doctor.joinNextPass(analyst, driver).tryingBacklog(backlog).examine(experiment));
      return new Warned<>(diagnosis, driver.await(idling));
    }
  }

  /** One pass to find the event, and one to follow its window. */
  public Warned<Explanation> explain(Subject subject) {
    tape.expectSeveralPasses();
    var idling = IdleRule.warnings(analyst, driver, experiment);
    return new Warned<>(
        Explainer.explain(analyst, driver, experiment, subject), driver.await(idling));
  }

  private Checked<Comparison> compare(Budget.Limits limits, Optional<Supplier<Tape>> baseline) {
    try (TapeBacklog backlog = backlog()) {
      var second = engines.crossCheck().map(engine -> engine.compare(driver, experiment));
      var mixing = Repartitioning.warnings(analyst, driver, experiment);
      var idling = IdleRule.warnings(analyst, driver, experiment);
      var sources = baseline.map(unused -> Baseline.countSources(analyst, driver, experiment));
      List<Outcome> outcomes = driver.await(engines.counter().compare(driver, experiment));
      BacklogComparison behind =
          backlog == null
              ? null
              : BacklogComparison.of(
                  backlog, engines.counter(), analyst, driver.summary(), experiment, outcomes);
      return new Checked<>(
          Comparison.of(
              experiment,
              driver.summary(),
              outcomes,
              limits,
              sources.map(now -> earlier(baseline.orElseThrow(), driver.await(now))).orElse(null),
              Stream.concat(driver.await(mixing).stream(), driver.await(idling).stream()).toList(),
              behind),
          second
              .flatMap(other -> Disagreement.inOutcomes(outcomes, driver.await(other)))
              .or(
                  () ->
                      backlog == null || behind == null
                          ? Optional.empty()
                          : engines
                              .crossCheck()
                              .flatMap(
                                  other ->
                                      Disagreement.inOutcomes(
                                          outcomesOf(behind.policies()),
                                          outcomesOf(
                                              backlog.compare(
                                                  other, analyst, experiment, outcomes)))))
              .orElse(null));
    }
  }

  private static List<Outcome> outcomesOf(List<TapeBacklog.Behind> policies) {
    return policies.stream().map(TapeBacklog.Behind::outcome).toList();
  }

  private @Nullable TapeBacklog backlog() {
    return request == null ? null : new TapeBacklog(tape, experiment, request);
  }

  private Baseline earlier(Supplier<Tape> baseline, Map<String, Baseline.Counts> now) {
    Experiment totals = experiment.at(Instants.NONE).withTotalsOnly(true).withBasis(Basis.COUNT);
    try (Tape opened = baseline.get()) {
      var own = new TapeDriver(opened, totals);
      var before = Baseline.countSources(analyst, own, totals);
      List<Outcome> outcomes = own.await(engines.counter().compare(own, totals));
      return Baseline.of(own.summary(), outcomes, own.await(before), now);
    }
  }
}
