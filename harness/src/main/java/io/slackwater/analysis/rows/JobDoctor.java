package io.slackwater.analysis.rows;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.slackwater.analysis.doctor.BackfillBurstCheck;
import io.slackwater.analysis.doctor.DuplicateIdsCheck;
import io.slackwater.analysis.doctor.FutureTimestampCheck;
import io.slackwater.analysis.doctor.IdlenessLossCheck;
import io.slackwater.analysis.doctor.MostlyLateCheck;
import io.slackwater.analysis.doctor.OffsetCheck;
import io.slackwater.analysis.doctor.SourceDoctor;
import io.slackwater.finding.Cost;
import io.slackwater.finding.Cure;
import io.slackwater.finding.Finding;
import io.slackwater.finding.Terms;
import io.slackwater.finding.Verdict;
import io.slackwater.message.Paragraphs;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.rows.LateRecord;
import io.slackwater.rows.TableSummary;
import io.slackwater.rows.TimedTape;
import io.slackwater.rows.Trial;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;

/** Finds what is wrong with the time of a job's sources, and tries each cure on the job itself. */
final class JobDoctor {

  private static final int LEAST_BURST = 20;
  private static final List<Duration> IDLE_TIMEOUTS =
      List.of(Duration.ofMinutes(1), Duration.ofSeconds(10));

  private final RowTrials trials;
  private final PolicyRows run;
  private final List<TimedTape> tables;

  /** A finding, and the changes that may cure it, each for all of these tables. */
  private record Case(Finding finding, List<TimedTape> tables, List<Trial.Change> remedies) {}

  JobDoctor(RowTrials trials, PolicyRows run) {
    this.trials = trials.live();
    this.run = run;
    Set<String> timed =
        trials.job().tables().stream()
            .filter(it -> it.firstEventTime() != null)
            .map(TableSummary::name)
            .collect(toSet());
    this.tables =
        trials.job().timedTapes().stream().filter(it -> timed.contains(it.table())).toList();
  }

  /** What keeps the job from publishing. No idle timeout below {@code least} is offered. */
  List<Finding> stalls(Duration least) {
    return run.findings().stream()
        .map(
            finding ->
                new Case(
                    finding,
                    tables,
                    finding.culprits().isEmpty() || finding.code().equals(Verdict.NO_WATERMARKS)
                        ? List.of()
                        : IDLE_TIMEOUTS.stream()
                            .map(timeout -> ObjectUtils.max(timeout, least))
                            .distinct()
                            .map(Trial.Change::ofIdleTimeout)
                            .toList()))
        .map(this::cured)
        .toList();
  }

  /** All that is wrong with its sources. */
  List<Finding> ofSources() {
    return cases(!trials.job().facts().removesRepeats()).map(this::cured).toList();
  }

  /** Those that make a comparison of lags misleading. */
  List<Finding> distortions() {
    return cases(false).filter(it -> distorts(it.finding())).map(this::cured).toList();
  }

  // That most records are late says only that the lag is short, and so do a few stragglers.
  private static boolean distorts(Finding finding) {
    return switch (finding.code()) {
      case OffsetCheck.TIME_ZONE, FutureTimestampCheck.CODE, DuplicateIdsCheck.CODE -> true;
      case MostlyLateCheck.CODE -> false;
      case BackfillBurstCheck.CODE -> finding.cost().events() >= LEAST_BURST;
      default -> finding.severity() == Finding.Severity.ERROR;
    };
  }

  private Stream<Case> cases(boolean repeatsMatter) {
    if (!trials.job().facts().usesWatermark()) {
      return Stream.empty();
    }
    return Stream.concat(
        idleness().stream(),
        tables.stream()
            .flatMap(
                table ->
                    SourceDoctor.examine(table, run.late().all(), repeatsMatter).stream()
                        .map(
                            it ->
                                new Case(
                                    tables.size() == 1
                                        ? it.finding()
                                        : it.finding()
                                            .about("In " + Printable.name(table.table(), 40)),
                                    List.of(table),
                                    it.remedies()))));
  }

  private Optional<Case> idleness() {
    List<LateRecord> lost = run.late().all().lostToIdleness();
    if (lost.isEmpty()) {
      return Optional.empty();
    }
    List<String> names = lost.stream().map(LateRecord::table).distinct().toList();
    LateRecord first = lost.get(0);
    var finding =
        new Finding(
            IdlenessLossCheck.CODE,
            Finding.Severity.ERROR,
            "An idle timeout let the watermark go on without a quiet partition of %s, whose records then came late."
                .formatted(Paragraphs.listed(names)),
            "Remove the timeout, or set it above the longest silence of a working partition.",
            names,
            List.of(
                "The first is line %d of %s, at %s. Its own partition's watermark would have let it in."
                    .formatted(first.line(), first.table(), first.operator())),
            new Cost(
                Words.count(lost.size(), "record")
                    + (lost.size() == 1 ? " is" : " are")
                    + " lost as late.",
                lost.size(),
                null),
            null);
    // SQL's setting is for every table.
    List<TimedTape> changed =
        tables.stream()
            .filter(it -> trials.job().terms() == Terms.SQL || names.contains(it.table()))
            .toList();
    return Optional.of(
        new Case(finding, changed, List.of(Trial.Change.ofIdleTimeout(Duration.ZERO))));
  }

  private Finding cured(Case found) {
    for (Trial.Change remedy : found.remedies()) {
      if (remedy.lag() == null
          || found.tables().stream()
              .allMatch(it -> run.late().all().lagMillis(it.table()) != null)) {
        PolicyRows after =
            trials.run(
                run.trial()
                    .with(
                        found.tables().stream().collect(toMap(TimedTape::table, table -> remedy))));
        if (helps(found.finding(), after)) {
          return found
              .finding()
              .withCure(
                  new Cure(
                      JobSpelling.of(
                          trials.job().terms(), remedy, found.tables(), run.late().all()),
                      effect(after),
                      counts(run),
                      counts(after)));
        }
      }
    }
    return found.finding();
  }

  /**
   * A cure that stalls the job, or loses records to idleness, only trades one fault for another.
   */
  private boolean helps(Finding finding, PolicyRows after) {
    Set<String> before = run.findings().stream().map(Finding::code).collect(toSet());
    boolean isStall = before.contains(finding.code());
    return after.findings().stream()
            .allMatch(it -> before.contains(it.code()) && !it.code().equals(finding.code()))
        && after.late().all().lostToIdleness().size() <= run.late().all().lostToIdleness().size()
        && (isStall || after.faults() < run.faults());
  }

  private String effect(PolicyRows after) {
    Cure.Counts was = counts(run);
    Cure.Counts is = counts(after);
    return "In a replay, %s; %s; %s."
        .formatted(
            Cure.change("rows that are not right", was.lost(), is.lost()),
            Cure.change("late records", was.late(), is.late()),
            Cure.change("pending rows", was.pending(), is.pending()));
  }

  static Cure.Counts counts(PolicyRows policy) {
    return new Cure.Counts(
        policy.faults(),
        policy.late().records(),
        policy.judged().stream().mapToLong(it -> it.rows().pending()).sum(),
        null);
  }
}
