package io.slackwater.analysis.doctor;

import io.slackwater.analysis.PolicyView;
import io.slackwater.engine.Tracer;
import io.slackwater.replay.Experiment;
import io.slackwater.tape.Tape;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Finds what is wrong with a stream's time, what that costs, and what cures it. */
public final class Doctor {

  /** The most specific cause first: an event is put down to the first check that explains it. */
  private static final List<Function<DelayProfile, Check>> CHECKS =
      List.of(
          TimeUnitCheck::new,
          TimeZoneCheck::new,
          SkewedSourceCheck::new,
          FutureTimestampCheck::new,
          IdlenessLossCheck::new,
          BackfillBurstCheck::new,
          StalledPartitionCheck::new,
          DuplicateIdsCheck::new,
          NoArrivalClockCheck::new);

  private Doctor() {}

  /** Examines the experiment's first policy. */
  public static Diagnosis examine(Tape tape, Experiment experiment) {
    DelayProfile profile = DelayProfile.of(tape, experiment);
    Visit visit = visit(tape, profile);
    List<Remedy> remedies =
        visit.suspicions().stream().flatMap(each -> each.remedies().stream()).toList();
    var trial = new RemedyReplay(tape, experiment, remedies, visit.fewWindows());
    return new Diagnosis(
        "slackwater.doctor/1",
        profile.tape(),
        experiment.windows().description(),
        experiment.rules(),
        PolicyView.of(experiment.policies().get(0)),
        visit.ending().totals(),
        visit.ending().watermark(),
        visit.ending().stall(),
        visit.suspicions().stream()
            .map(each -> each.with(trial.cure(each.remedies())))
            .sorted(
                Comparator.comparing(Finding::severity)
                    .thenComparingLong(finding -> finding.cost().events())
                    .reversed())
            .toList());
  }

  /** All that is kept of an examination, so that its memory is free for the trial. */
  private record Visit(Check.Ending ending, List<DraftFinding> suspicions, boolean fewWindows) {}

  private static Visit visit(Tape tape, DelayProfile profile) {
    Tracer.Traced<CheckRunner> traced =
        Tracer.trace(
                tape,
                profile.experiment(),
                layout ->
                    new CheckRunner(
                        profile, CHECKS.stream().map(check -> check.apply(profile)).toList()))
            .value();
    CheckRunner examination = traced.trace();
    Check.Ending ending = examination.finish(traced.end().watermark());
    return new Visit(ending, examination.suspicions(ending), examination.hasFewWindows());
  }
}
