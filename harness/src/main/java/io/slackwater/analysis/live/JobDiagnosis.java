package io.slackwater.analysis.live;

import static java.util.Comparator.comparing;

import io.slackwater.finding.Finding;
import io.slackwater.live.Sample;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.policy.Share;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The verdict on one running job, which follows from its samples alone.
 *
 * @param state as Flink names it
 * @param findings the worst first
 */
public record JobDiagnosis(
    String id,
    String name,
    String state,
    Status status,
    String conclusion,
    List<LiveFinding> findings,
    List<String> warnings,
    List<OperatorView> operators) {
  /** The tasks of a job that has just started get this long to go idle. */
  private static final Duration SETTLING = Duration.ofSeconds(35);

  private static final long FRESH_MILLIS = 60_000;
  private static final int SAMPLES_TO_TRUST = 3;

  /** Only the first fails the check. */
  public enum Status {
    FAULTY,
    SOUND,
    WAITING,
    CATCHING_UP,
    NO_EVENT_TIME,
    UNKNOWN
  }

  static JobDiagnosis of(List<Sample> samples, Share target) {
    Sample last = samples.get(samples.size() - 1);
    Optional<JobHistory> history = JobHistory.of(samples);
    List<LiveFinding> findings = findings(samples, history, target);
    Status status =
        findings.stream().anyMatch(it -> it.finding().severity() != Finding.Severity.INFO)
            ? Status.FAULTY
            : history.map(JobDiagnosis::status).orElse(Status.UNKNOWN);
    String name = Printable.name(last.name(), 60);
    return new JobDiagnosis(
        last.id(),
        last.name(),
        last.state(),
        status,
        findings.isEmpty()
            ? name + history.map(job -> inWords(job, status)).orElseGet(() -> whyUnknown(last))
            : findings.get(0).finding().message(),
        findings,
        history.stream()
            .flatMap(job -> job.vertices().stream())
            .filter(it -> it.tasks().size() < it.vertex().parallelism())
            .map(
                it ->
                    "Only %s of the %s tasks of %s show metrics, so a fault may have been missed."
                        .formatted(
                            Words.number(it.tasks().size()),
                            Words.number(it.vertex().parallelism()),
                            it.shownName()))
            .toList(),
        OperatorView.of(last, history));
  }

  /** Whether more samples would change nothing. A sound job needs two, and a stall more. */
  public static boolean hasEnough(List<Sample> samples) {
    Sample last = samples.get(samples.size() - 1);
    Optional<JobHistory> history = JobHistory.of(samples);
    if (last.hasEnded()) {
      return true;
    }
    if (history.isEmpty()) {
      return samples.size() >= SAMPLES_TO_TRUST
          && (RestartCheck.of(samples)
                  .filter(it -> it.finding().severity() == Finding.Severity.ERROR)
                  .isPresent()
              || samples.stream().noneMatch(it -> it.isRunning() && it.hasMetrics()));
    }
    JobHistory job = history.get();
    List<VertexHistory> waiting = job.waiting();
    boolean moves = waiting.stream().allMatch(VertexHistory::hasJustMoved);
    // The first sample may be hours old, and then a watermark that has since stopped seems to move.
    boolean isTrusted =
        samples.size() >= SAMPLES_TO_TRUST
            || waiting.stream().allMatch(it -> it.watermark() > job.nowMillis() - FRESH_MILLIS);
    if (moves
        && isTrusted
        && job.sources().stream().anyMatch(source -> source.records() > 0)
        && job.vertices().stream().noneMatch(VertexHistory::hasEverDropped)) {
      return true;
    }
    return samples.size() >= SAMPLES_TO_TRUST
        && job.span().compareTo(JobHistory.PATIENCE) >= 0
        && waiting.stream()
            .allMatch(
                it ->
                    it.hasJustMoved()
                        || (it.isStill() && it.vertex().uptime().compareTo(SETTLING) >= 0));
  }

  private static List<LiveFinding> findings(
      List<Sample> samples, Optional<JobHistory> history, Share target) {
    var findings = new ArrayList<LiveFinding>();
    RestartCheck.of(samples).ifPresent(findings::add);
    // A job that keeps failing has no time to make watermarks.
    if (history.isPresent() && findings.isEmpty()) {
      JobHistory job = history.get();
      findings.addAll(FutureCheck.of(job));
      boolean isAhead =
          findings.stream().anyMatch(it -> it.finding().severity() == Finding.Severity.ERROR);
      if (!isAhead) {
        findings.addAll(StallCheck.of(job));
      }
      if (findings.isEmpty()) {
        FlowCheck.quietInput(job).ifPresent(findings::add);
      }
      // Drops since the first sample may be old ones.
      boolean isFresh =
          job.waiting().stream().allMatch(it -> it.keptPace(job.span().multipliedBy(2)));
      JobHistory.of(samples.subList(isFresh ? 0 : 1, samples.size()))
          .filter(since -> !isAhead)
          .ifPresent(since -> findings.addAll(FlowCheck.lateDrops(since, target)));
    }
    findings.sort(comparing((LiveFinding it) -> it.finding().severity()).reversed());
    return findings;
  }

  private static Status status(JobHistory job) {
    if (job.waiting().isEmpty()) {
      return Status.NO_EVENT_TIME;
    }
    if (job.sources().stream().anyMatch(VertexHistory::isBehind)) {
      return Status.CATCHING_UP;
    }
    return job.waiting().stream().anyMatch(VertexHistory::isStill) ? Status.WAITING : Status.SOUND;
  }

  private static String inWords(JobHistory job, Status status) {
    List<VertexHistory> still = job.waiting().stream().filter(VertexHistory::isStill).toList();
    return switch (status) {
      case NO_EVENT_TIME ->
          " has no operator that waits for a watermark, as far as its plan shows.";
      case CATCHING_UP ->
          " is catching up or under back pressure, at %s. %s"
              .formatted(
                  Phrases.names(job.sources().stream().filter(VertexHistory::isBehind).toList()),
                  still.isEmpty()
                      ? "Its watermark is moving."
                      : "Its watermark waits for records that are still to be read.");
      case WAITING ->
          " shows no fault, though the watermark of %s did not move in %s."
              .formatted(Phrases.names(still), job.watched());
      default -> " is sound: its watermark is moving.";
    };
  }

  private static String whyUnknown(Sample last) {
    if (last.hasEnded()) {
      return " ended while it was watched.";
    }
    if (!last.isRunning()) {
      return " cannot be judged: its tasks are not all running yet. It may be waiting for slots, or restoring its state.";
    }
    return last.hasMetrics()
        ? " cannot be judged: it has only just started. Try again."
        : " cannot be judged: the cluster shows no metrics for it.";
  }
}
