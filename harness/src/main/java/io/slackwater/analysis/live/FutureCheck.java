package io.slackwater.analysis.live;

import io.slackwater.analysis.doctor.FutureTimestampCheck;
import io.slackwater.finding.Cost;
import io.slackwater.finding.Finding;
import io.slackwater.live.Sample.Partition;
import io.slackwater.message.Words;
import io.slackwater.time.Instants;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;

/** Finds a watermark that a time from the future has carried ahead of the clock. */
final class FutureCheck {
  private static final long CLOCK_ERROR_MILLIS = 60_000;

  /** SQL's TIMESTAMP has no zone, so a sound watermark can be some hours ahead of UTC. */
  static final long ANY_ZONE_MILLIS = 15 * 3_600_000;

  private FutureCheck() {}

  static List<LiveFinding> of(JobHistory job) {
    var seen = new HashSet<String>();
    var findings = new ArrayList<LiveFinding>();
    for (VertexHistory waiting : job.waiting()) {
      for (VertexHistory origin : job.origins(waiting)) {
        check(job, waiting, job.asSource(origin))
            .filter(found -> seen.add(origin.vertex().id()))
            .ifPresent(findings::add);
      }
    }
    // When every reader goes idle, Flink can end time with no source's watermark ahead.
    job.waiting().stream()
        .filter(it -> findings.isEmpty() && it.watermark() == Long.MAX_VALUE && it.isStill())
        .filter(it -> job.sources(it).stream().anyMatch(source -> source.records() > 0))
        .findFirst()
        .ifPresent(it -> findings.add(finding(job, it, it, Long.MAX_VALUE, List.of(), true)));
    return findings;
  }

  private static Optional<LiveFinding> check(
      JobHistory job, VertexHistory waiting, VertexHistory origin) {
    long dropped = waiting.dropped();
    boolean harms =
        2 * dropped > waiting.records()
            || (waiting.isStill()
                && origin.tasks().stream()
                    .anyMatch(
                        it ->
                            it.watermark() == waiting.watermark()
                                && it.records() > 0
                                && it.silentPartitions().isEmpty()
                                && !it.isBehind()));
    boolean hasPassed =
        waiting.watermark() > job.nowMillis() + (harms ? CLOCK_ERROR_MILLIS : ANY_ZONE_MILLIS);
    long least = job.nowMillis() + (hasPassed ? CLOCK_ERROR_MILLIS : ANY_ZONE_MILLIS);
    // An input that has ended, or that is meant to hold nothing back, is at the end of time.
    long most = hasPassed && origin.records() > 0 ? Long.MAX_VALUE : Instants.LATEST;
    var partitions = new ArrayList<Partition>();
    long highest = Long.MIN_VALUE;
    for (TaskHistory task : origin.tasks()) {
      for (Partition partition : task.partitions()) {
        long own =
            Math.max(
                task.watermark(),
                Optional.ofNullable(partition.watermark()).orElse(Long.MIN_VALUE));
        if (own > least && own <= most) {
          partitions.add(partition);
          highest = Math.max(highest, own);
        }
      }
      if (task.watermark() > least && task.watermark() <= most) {
        highest = Math.max(highest, task.watermark());
      }
    }
    return highest == Long.MIN_VALUE
        ? Optional.empty()
        : Optional.of(finding(job, waiting, origin, highest, partitions, hasPassed));
  }

  private static LiveFinding finding(
      JobHistory job,
      VertexHistory waiting,
      VertexHistory origin,
      long watermark,
      List<Partition> partitions,
      boolean hasPassed) {
    List<VertexHistory> sources = job.sources(origin);
    String from = partitions.isEmpty() ? Phrases.names(sources) : Phrases.partitions(partitions);
    long dropped = hasPassed ? waiting.dropped() : 0;
    var evidence = new ArrayList<String>();
    evidence.add(
        "The cluster's clock reads %s, and the watermark from %s is at %s."
            .formatted(
                Phrases.time(job.nowMillis() / 1000 * 1000),
                origin.shownName(),
                Phrases.time(watermark)));
    if (partitions.stream().anyMatch(it -> it.watermark() == null)) {
      evidence.add(
          "The partition is inferred from its task, since Flink shows a partition's own watermark only from 2.1.");
    }
    if (watermark > Instants.LATEST) {
      evidence.add(
          watermark == Long.MAX_VALUE
              ? "Spare readers with an idle timeout can cause this (FLINK-38477). If there are any, read with fewer tasks."
              : "Event times in microseconds or nanoseconds look like this.");
    }
    return new LiveFinding(
        new Finding(
            FutureTimestampCheck.CODE,
            hasPassed ? Finding.Severity.ERROR : Finding.Severity.WARNING,
            (hasPassed
                    ? "%s takes its records for late: a time from the future, in %s, has moved the watermark to %s."
                    : "In %s, a time from the future, in %s, has moved that input's watermark to %s, so nothing waits for it.")
                .formatted(job.name(), from, Phrases.time(watermark)),
            "A watermark never goes back, so restart the job with the cure in it. "
                + Remedies.NO_FUTURE,
            partitions.isEmpty()
                ? Phrases.culprits(sources)
                : partitions.stream().map(Partition::name).toList(),
            evidence,
            new Cost(
                hasPassed
                    ? "Each window up to then counts as closed."
                        + (dropped == 0
                            ? ""
                            : " %s dropped %s in %s."
                                .formatted(
                                    waiting.shownName(),
                                    Words.count(dropped, "record"),
                                    job.watched()))
                    : "Its records are late whenever it falls behind the other inputs.",
                dropped,
                null),
            null),
        Remedies.onTape(job, origin, waiting, "--lag 5s --max-ahead 5m"));
  }
}
