package io.slackwater.analysis.rows;

import io.slackwater.analysis.Conclusion;
import io.slackwater.finding.Finding;
import io.slackwater.rows.TableSummary;
import io.slackwater.tape.backlog.CatchUp;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code doctor} found of a user's job, as it is written or under one lag. */
public record RowDiagnosis(
    String schema,
    Conclusion conclusion,
    List<TableSummary> tables,
    PolicyRows policy,
    List<Finding> findings,
    List<String> warnings) {
  /**
   * A backlog is read as {@code catchUp} says: if the trials ask for that, or if the job is exposed
   * to one.
   */
  public static RowDiagnosis of(RowTrials trials, @Nullable Duration lag, CatchUp catchUp) {
    var backlog = new RowBacklog(trials, catchUp);
    PolicyRows run = (backlog.isWorthTrying() ? trials.with(catchUp, Map.of()) : trials).run(lag);
    var doctor = new JobDoctor(trials, run);
    List<Finding> findings =
        RowFindings.of(
            trials.job(),
            doctor.stalls(backlog.leastIdleTimeout()),
            Stream.concat(
                    doctor.ofSources().stream(),
                    run.catchUp() == null ? Stream.empty() : backlog.finding(run).stream())
                .toList());
    List<TableSummary> tables = trials.job().tables();
    return new RowDiagnosis(
        "slackwater.doctor-rows/1",
        Conclusion.of(
                Finding.tally(findings)
                        .orElse("Nothing is wrong with the time of this job's sources")
                    + ".",
                run.sentence(lag == null))
            .followedBy(run.why().stream().toList())
            .followedBy(
                Finding.tally(findings).isEmpty() && run.late().records() > 0
                    ? List.of(
                        "No fault shows behind the late records: tune finds the lag for them.")
                    : List.of())
            .followedBy(RowComparison.rejected(tables)),
        tables,
        run,
        findings,
        RowComparison.warnings(trials.job(), List.of(run)));
  }

  public boolean healthy() {
    return Finding.tally(findings).isEmpty();
  }
}
