package io.slackwater.analysis.live;

import io.slackwater.finding.Cost;
import io.slackwater.finding.Finding;
import io.slackwater.live.Sample;
import io.slackwater.message.Words;
import io.slackwater.policy.Share;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** What the counts of records show: that none came, or that some were dropped. */
final class FlowCheck {
  private FlowCheck() {}

  /** The sources of each vertex that waits and gets nothing, or all of them if none waits. */
  static Optional<LiveFinding> quietInput(JobHistory job) {
    var found = new LinkedHashSet<VertexHistory>();
    for (List<VertexHistory> sources :
        job.waiting().isEmpty()
            ? List.of(job.sources())
            : job.waiting().stream().map(job::sources).toList()) {
      if (sources.stream().allMatch(VertexHistory::isQuiet)) {
        found.addAll(sources);
      }
    }
    if (found.isEmpty()) {
      return Optional.empty();
    }
    List<VertexHistory> quiet = List.copyOf(found);
    var evidence = new ArrayList<String>();
    evidence.add(
        "No task read a record in %s, and Flink shows none waiting.".formatted(job.watched()));
    List<TaskHistory> tasks = quiet.stream().flatMap(source -> source.tasks().stream()).toList();
    if (tasks.stream().noneMatch(TaskHistory::hasEverRead)) {
      evidence.add("None has been read since the job started.");
    } else {
      tasks.stream()
          .map(task -> task.last().reader())
          .filter(Objects::nonNull)
          .map(Sample.Reader::idleMillis)
          .filter(Objects::nonNull)
          .min(Long::compare)
          .filter(millis -> millis > 0)
          .ifPresent(
              millis ->
                  evidence.add("The last came about %s ago.".formatted(Phrases.span(millis))));
    }
    evidence.add("A slow stream would look the same.");
    return Optional.of(
        new LiveFinding(
            new Finding(
                "quiet-input",
                Finding.Severity.INFO,
                "%s is waiting for input: no record came from %s in %s."
                    .formatted(job.name(), Phrases.names(quiet), job.watched()),
                "Check the producers, and where the job starts to read. An idle timeout does not help, since only a record moves a watermark. "
                    + Remedies.inBoth(
                        "have the producers send heartbeats, and leave them out of the aggregates",
                        "do the same, or write a WatermarkGenerator that follows the clock"),
                Phrases.culprits(quiet),
                evidence,
                new Cost("Any window that is open stays so until newer records come.", 0, null),
                null),
            Remedies.onTape(
                job,
                quiet.get(0),
                job.waiting().stream().findFirst().orElse(quiet.get(0)),
                "--lag 5s")));
  }

  static List<LiveFinding> lateDrops(JobHistory job, Share target) {
    return job.vertices().stream()
        .filter(vertex -> vertex.dropped() > 0)
        .map(vertex -> lateDrops(job, vertex, target))
        .toList();
  }

  private static LiveFinding lateDrops(JobHistory job, VertexHistory vertex, Share target) {
    long dropped = vertex.dropped();
    long records = Math.max(dropped, vertex.records());
    var evidence = new ArrayList<String>();
    evidence.add(
        "In %s, numLateRecordsDropped rose by %s while %s came in. The target is to accept %s."
            .formatted(
                job.watched(), Words.number(dropped), Words.count(records, "record"), target));
    if (vertex.vertex().description().contains("GlobalWindowAggregate")) {
      evidence.add("These are partial aggregates, and each may stand for many rows.");
    }
    return new LiveFinding(
        new Finding(
            "late-drops",
            dropped > target.complement().mostOf(records)
                ? Finding.Severity.WARNING
                : Finding.Severity.INFO,
            "%s is dropping late records: %s of those that reach %s."
                .formatted(job.name(), target.percentOf(dropped, records), vertex.shownName()),
            Remedies.LONGER_LAG,
            List.of(vertex.name()),
            evidence,
            new Cost(
                "The results lack %s from %s."
                    .formatted(Words.count(dropped, "record"), job.watched()),
                dropped,
                null),
            null),
        Remedies.onTape(job, vertex, vertex, "--lag 5s,30s,5m"));
  }
}
