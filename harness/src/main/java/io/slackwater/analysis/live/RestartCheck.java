package io.slackwater.analysis.live;

import io.slackwater.finding.Cost;
import io.slackwater.finding.Finding;
import io.slackwater.live.Sample;
import io.slackwater.live.Sample.Failure;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds a job that keeps failing. One that failed once before it was watched is no fault. */
final class RestartCheck {
  private static final Duration RECENT = Duration.ofMinutes(30);
  private static final int MANY_FAILURES = 3;

  private RestartCheck() {}

  static Optional<LiveFinding> of(List<Sample> samples) {
    Sample last = samples.get(samples.size() - 1);
    List<Failure> recent =
        last.failures().stream().filter(it -> it.time().plus(RECENT).isAfter(last.time())).toList();
    // The first count can be as old as the last time that anyone looked.
    boolean wasSeen =
        samples.stream().anyMatch(RestartCheck::isFailing)
            || IntStream.range(1, samples.size())
                .anyMatch(
                    i ->
                        tasksRestarted(samples.get(i - 1), samples.get(i))
                            || (i > 1 && countRose(samples.get(i - 1), samples.get(i))));
    if (!wasSeen && !isDueToFail(recent, last)) {
      return Optional.empty();
    }
    boolean repeats =
        isFailing(last)
            || recent.size() > 1
            || (recent.isEmpty() && last.restarts() != null && last.restarts() > 1);
    var evidence = new ArrayList<String>();
    evidence.add(
        "It is %s%s."
            .formatted(
                Printable.shortened(last.state(), 20),
                last.restarts() == null
                    ? ""
                    : ", after " + Words.count(last.restarts(), "restart")));
    Optional<Failure> failure = last.failures().stream().findFirst();
    failure.ifPresent(
        it ->
            evidence.add(
                "It last failed at %s%s, with %s"
                    .formatted(
                        Phrases.time(it.time().toEpochMilli()),
                        it.task().isEmpty() ? "" : ", in " + Printable.name(it.task(), 80),
                        it.cause())));
    return Optional.of(
        new LiveFinding(
            new Finding(
                "restarting",
                repeats ? Finding.Severity.ERROR : Finding.Severity.WARNING,
                "%s %s."
                    .formatted(
                        Printable.name(last.name(), 60),
                        last.state().equals("FAILED")
                            ? "has failed, and will not restart"
                            : repeats
                                ? "keeps failing and restarting"
                                : "restarted while it was watched"),
                "No watermark setting helps. Mend the failure, whose stack trace is under Exceptions on Flink's page. If a record that cannot be read is the cause, skip it. "
                    + Remedies.inBoth(
                        "set the format's 'ignore-parse-errors'",
                        "catch the exception in the deserializer"),
                failure.map(Failure::task).filter(task -> !task.isEmpty()).stream().toList(),
                evidence,
                new Cost(
                    "Each restart goes back to the last checkpoint, and starts with no watermark.",
                    0,
                    null),
                null),
            List.of()));
  }

  /** Whether the counts of two samples may be of different runs. */
  static boolean cameBetween(Sample earlier, Sample later) {
    return tasksRestarted(earlier, later) || countRose(earlier, later);
  }

  private static boolean countRose(Sample earlier, Sample later) {
    return earlier.restarts() != null
        && later.restarts() != null
        && later.restarts() > earlier.restarts();
  }

  private static boolean tasksRestarted(Sample earlier, Sample later) {
    return earlier.isRunning()
        && earlier.vertices().size() == later.vertices().size()
        && IntStream.range(0, later.vertices().size())
            .anyMatch(
                i ->
                    later.vertices().get(i).uptime().compareTo(earlier.vertices().get(i).uptime())
                        < 0);
  }

  private static boolean isFailing(Sample sample) {
    return sample.state().matches("RESTARTING|FAILING|FAILED");
  }

  /** It has failed again and again, and has not yet run for much longer than it did in between. */
  private static boolean isDueToFail(List<Failure> recent, Sample last) {
    if (recent.size() < MANY_FAILURES || last.hasEnded()) {
      return false;
    }
    Duration between = Duration.between(recent.get(MANY_FAILURES - 1).time(), recent.get(0).time());
    return !last.isRunning() || recent.get(0).time().plus(between).isAfter(last.time());
  }
}
