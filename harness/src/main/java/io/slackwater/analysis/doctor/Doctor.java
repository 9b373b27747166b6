package io.slackwater.analysis.doctor;

import static java.util.stream.Collectors.toSet;

import io.slackwater.analysis.PolicyView;
import io.slackwater.analysis.backlog.TapeBacklog;
import io.slackwater.finding.Cure;
import io.slackwater.finding.Finding;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Basis;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.TapeDriver;
import java.time.Duration;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what is wrong with a stream's time, what that costs, and what cures it. */
public final class Doctor {
  /** The most specific cause first: an event is put down to the first check that explains it. */
  private static final List<Function<DelayProfile, Check>> CHECKS =
      Check.afterThoseOfClocks(
          List.of(
              IdlenessLossCheck::new,
              BackfillBurstCheck::new,
              StalledPartitionCheck::new,
              LateSourceCheck::new,
              MostlyLateCheck::new,
              ArrivalOrderCheck::new,
              PublishingCheck::new,
              UnalignedWindowCheck::new,
              UnreadableRecordsCheck::new,
              MissingValueCheck::new,
              NoArrivalClockCheck::new));

  private final Engine engine;
  private final TapeDriver tape;
  private final CompletableFuture<Function<Experiment, DelayProfile>> profiles;
  private @Nullable TapeBacklog backlog;

  private Doctor(
      Engine engine,
      TapeDriver tape,
      CompletableFuture<Function<Experiment, DelayProfile>> profiles) {
    this.engine = engine;
    this.tape = tape;
    this.profiles = profiles;
  }

  /** Learns what is usual in the driver's next pass. */
  public static Doctor joinNextPass(Engine engine, TapeDriver tape) {
    return new Doctor(engine, tape, DelayProfile.sample(tape));
  }

  /**
   * Has it also try a backlog on a policy that is exposed to one, and on each cure. Null leaves
   * that out.
   */
  public Doctor tryingBacklog(@Nullable TapeBacklog given) {
    backlog = given;
    return this;
  }

  private Optional<Finding> catchUpLoss(Policy policy) {
    return backlog == null ? Optional.empty() : backlog.examine(engine, tape.summary(), policy);
  }

  /** An idle timeout is lengthened where a backlog would reach it. */
  private Remedy survivingBacklog(Remedy remedy, Policy present) {
    Policy policy = remedy.policy();
    Duration safe =
        backlog != null
                && !Objects.equals(
                    policy.partitioning().idleTimeout(), present.partitioning().idleTimeout())
                && backlog.isWorthTrying(tape.summary(), policy)
            ? backlog.exposure(tape.summary(), policy).safeIdleTimeout()
            : null;
    return safe == null ? remedy : Remedy.idleTimeout(policy, safe.toMillis(), remedy.hastens());
  }

  /**
   * Examines the experiment's first policy. That takes a pass for faults, and further ones if there
   * are late repeats to set aside or cures to try.
   */
  public CompletableFuture<Diagnosis> examine(Experiment given) {
    Experiment experiment = given.withBasis(Basis.COUNT);
    return profiles.thenCompose(
        profileOf -> {
          DelayProfile profile = profileOf.apply(experiment);
          var checked = check(tape, profile);
          var ids = engine.tracer(tape, experiment).trace(layout -> new DuplicateIdsCheck(profile));
          return checked
              .thenCombine(
                  ids, (all, repeats) -> new Examination(profileOf, profile, all, repeats.trace()))
              .thenCompose(Examination::diagnosis);
        });
  }

  private CompletableFuture<CheckRunner.Checked> check(TapeDriver driver, DelayProfile profile) {
    return engine
        .tracer(driver, profile.experiment())
        .traceWithOthers(layout -> new CheckRunner(profile, CHECKS))
        .thenApply(run -> run.trace().finish(run.end()));
  }

  /** One policy's findings, on their way from drafts to a diagnosis. */
  private final class Examination {
    private final Function<Experiment, DelayProfile> profileOf;
    private final Experiment experiment;
    private final CheckRunner.Checked all;
    private final List<DraftFinding> drafts;
    private final Optional<Finding> behind;
    private TapeDriver driver = tape;
    private CheckRunner.Checked checked;
    private @Nullable LateRepeats repeats;

    Examination(
        Function<Experiment, DelayProfile> profileOf,
        DelayProfile profile,
        CheckRunner.Checked all,
        DuplicateIdsCheck ids) {
      this.profileOf = profileOf;
      this.experiment = profile.experiment();
      this.all = all;
      this.checked = all;
      ids.lagOfLateRepeats().ifPresent(lagMillis -> setRepeatsAside(profile, lagMillis));
      this.behind = catchUpLoss(experiment.policy());
      this.drafts =
          Stream.concat(checked.drafts().stream(), ids.conclude(repeats).stream())
              .map(
                  draft ->
                      draft.withRemedies(remedy -> survivingBacklog(remedy, experiment.policy())))
              .toList();
    }

    CompletableFuture<Diagnosis> diagnosis() {
      var found =
          RemedyReplay.of(engine, driver, experiment, drafts, checked.fewWindows())
              .thenCompose(this::findings);
      // No one else plays the tape without its repeats.
      return (repeats == null ? found : CompletableFuture.completedFuture(driver.await(found)))
          .thenApply(
              findings ->
                  new Diagnosis(
                      "slackwater.doctor/1",
                      tape.summary(),
                      experiment.windows().description(),
                      experiment.rules(),
                      PolicyView.of(experiment.policies().get(0), all.lagMillis()),
                      all.ending().totals(),
                      all.ending().watermark(),
                      all.ending().stall(),
                      findings,
                      repeats));
    }

    // They would pass for a burst or a slow source, whose cure is to wait for them.
    private void setRepeatsAside(DelayProfile profile, long leastLagMillis) {
      TapeDriver others = tape.without(() -> profile.ids().memory(profile.tape())::isCopy);
      CheckRunner.Checked rest = others.await(check(others, profile));
      long late = all.ending().totals().late();
      long count = late - rest.ending().totals().late();
      if (count > 0) {
        driver = others;
        checked = rest;
        repeats = new LateRepeats(count, late, leastLagMillis, others);
      }
    }

    private CompletableFuture<List<Finding>> findings(RemedyReplay remedies) {
      List<CompletableFuture<Finding>> findings =
          drafts.stream()
              .map(
                  draft ->
                      firstHarmless(remedies.cures(draft).entrySet().iterator())
                          .thenApply(
                              cure ->
                                  draft.with(cure.orElse(null), experiment.windows().overlaps())))
              .toList();
      return CompletableFuture.allOf(findings.toArray(CompletableFuture<?>[]::new))
          .thenApply(
              done ->
                  Stream.concat(findings.stream().map(CompletableFuture::join), behind.stream())
                      .sorted(
                          Comparator.comparing(this::leads)
                              .thenComparing(Finding::severity)
                              .thenComparingLong(finding -> finding.cost().events())
                              .reversed())
                      .toList());
    }

    private boolean leads(Finding finding) {
      return repeats != null && repeats.areMost() && finding.code().equals(DuplicateIdsCheck.CODE);
    }

    /** The first cure that counts no repeat twice, and raises no new warning. */
    private CompletableFuture<Optional<Cure>> firstHarmless(
        Iterator<Map.Entry<Policy, Cure>> cures) {
      if (!cures.hasNext()) {
        return CompletableFuture.completedFuture(Optional.empty());
      }
      Map.Entry<Policy, Cure> cure = cures.next();
      if ((repeats != null && repeats.areTakenBy(cure.getKey(), experiment.policy()))
          || (!warns(behind) && warns(catchUpLoss(cure.getKey())))) {
        return firstHarmless(cures);
      }
      return check(driver, profileOf.apply(experiment.withPolicies(List.of(cure.getKey()))))
          .thenCompose(
              after ->
                  warnings(drafts).containsAll(warnings(after.drafts()))
                      ? CompletableFuture.completedFuture(Optional.of(cure.getValue()))
                      : firstHarmless(cures));
    }
  }

  private static boolean warns(Optional<Finding> finding) {
    return finding.filter(it -> it.severity() != Finding.Severity.INFO).isPresent();
  }

  private static Set<String> warnings(List<DraftFinding> drafts) {
    return drafts.stream()
        .filter(draft -> draft.severity() != Finding.Severity.INFO)
        .map(DraftFinding::code)
        .collect(toSet());
  }
}
