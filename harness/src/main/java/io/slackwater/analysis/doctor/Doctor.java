package io.slackwater.analysis.doctor;

import io.slackwater.analysis.PolicyView;
import io.slackwater.replay.Basis;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.TapeSummary;
import io.slackwater.replay.Tracer;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Finds what is wrong with a stream's time, what that costs, and what cures it. */
public final class Doctor {
  /** The most specific cause first: an event is put down to the first check that explains it. */
  private static final List<Function<DelayProfile, Check>> CHECKS =
      List.of(
          TimeUnitCheck::new,
          profile -> new OffsetCheck(profile, true),
          profile -> new OffsetCheck(profile, false),
          FutureTimestampCheck::new,
          IdlenessLossCheck::new,
          BackfillBurstCheck::new,
          StalledPartitionCheck::new,
          LateSourceCheck::new);

  private final Engine engine;
  private final TapeDriver tape;
  private final CompletableFuture<Function<Experiment, DelayProfile>> profiles;

  /** Learns what is usual in the driver's next pass. */
  public Doctor(Engine engine, TapeDriver tape) {
    this.engine = engine;
    this.tape = tape;
    this.profiles = DelayProfile.sample(tape);
  }

  /** Examines the experiment's first policy, in two more passes: one for faults, one for cures. */
  public CompletableFuture<Diagnosis> examine(Experiment given) {
    Experiment experiment = given.withBasis(Basis.COUNT);
    return profiles
        .thenCompose(profile -> check(profile.apply(experiment), engine.tracer(tape, experiment)))
        .thenCompose(
            checked ->
                RemedyReplay.of(engine, tape, experiment, checked)
                    .thenApply(
                        remedies -> diagnosis(tape.summary(), experiment, checked, remedies)));
  }

  private static CompletableFuture<CheckRunner.Checked> check(DelayProfile profile, Tracer tracer) {
    var checks = tracer.traceWithOthers(layout -> new CheckRunner(profile, CHECKS));
    var ids = tracer.trace(layout -> new DuplicateIdsCheck(profile));
    return checks.thenCombine(
        ids, (run, repeats) -> run.trace().finish(run.end(), repeats.trace()));
  }

  private static Diagnosis diagnosis(
      TapeSummary tape, Experiment experiment, CheckRunner.Checked checked, RemedyReplay remedies) {
    return new Diagnosis(
        "slackwater.doctor/1",
        tape,
        experiment.windows().description(),
        experiment.rules(),
        PolicyView.of(experiment.policies().get(0), checked.lagMillis()),
        checked.ending().totals(),
        checked.ending().watermark(),
        checked.ending().stall(),
        checked.drafts().stream()
            .map(each -> each.with(remedies.cure(each), experiment.windows().overlaps()))
            .sorted(
                Comparator.comparing(Finding::severity)
                    .thenComparingLong(finding -> finding.cost().events())
                    .reversed())
            .toList());
  }
}
