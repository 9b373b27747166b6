package io.slackwater.analysis.live;

import static java.util.Comparator.comparing;
import static java.util.Comparator.nullsLast;
import static java.util.Comparator.reverseOrder;

import io.slackwater.finding.Finding;
import io.slackwater.live.Sample;
import io.slackwater.message.Words;
import io.slackwater.policy.Share;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code doctor} found on a cluster. It is also the command's JSON.
 *
 * @param cluster its URL, without credentials
 * @param checkedAt by the cluster's clock
 * @param jobs the worst first
 */
public record LiveDiagnosis(
    String schema,
    String conclusion,
    String cluster,
    Instant checkedAt,
    long watchedMs,
    List<JobDiagnosis> jobs) {

  /** {@code watched} has the samples of each job, oldest first. */
  public static LiveDiagnosis of(String cluster, List<List<Sample>> watched, Share target) {
    List<JobDiagnosis> jobs =
        watched.stream()
            .map(samples -> JobDiagnosis.of(samples, target))
            .sorted(comparing(LiveDiagnosis::worst, nullsLast(reverseOrder())))
            .toList();
    List<Instant> times =
        watched.stream().flatMap(List::stream).map(Sample::time).sorted().toList();
    Instant end = times.get(times.size() - 1);
    long faulty = jobs.stream().filter(job -> job.status() == JobDiagnosis.Status.FAULTY).count();
    long unjudged =
        jobs.stream().filter(job -> job.status() == JobDiagnosis.Status.UNKNOWN).count();
    String conclusion =
        jobs.size() == 1
            ? jobs.get(0).conclusion()
            : "%s of %s %s a fault%s."
                .formatted(
                    faulty == 0 ? "None" : Words.number(faulty),
                    Words.count(jobs.size(), "job"),
                    faulty > 1 ? "have" : "has",
                    unjudged == 0
                        ? ""
                        : ", and " + Words.number(unjudged) + " could not be judged");
    return new LiveDiagnosis(
        "slackwater.doctor-live/1",
        conclusion,
        cluster,
        end,
        Duration.between(times.get(0), end).toMillis(),
        jobs);
  }

  public boolean healthy() {
    return jobs.stream().noneMatch(job -> job.status() == JobDiagnosis.Status.FAULTY);
  }

  private static Finding.@Nullable Severity worst(JobDiagnosis job) {
    return job.findings().isEmpty() ? null : job.findings().get(0).finding().severity();
  }
}
