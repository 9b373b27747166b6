package io.slackwater.analysis.backlog;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.slackwater.message.Words;
import io.slackwater.rows.Exposure;
import io.slackwater.tape.backlog.Course;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The settings under which a backlog is safe to read, and what they cost.
 *
 * @param idleTimeoutMs the least that a partition outlasts while it waits its turn
 * @param asGiven the cost without them
 * @param unaligned the cost with all but the alignment
 * @param advised the cost with them
 */
public record CatchUpAdvice(
    long maxDriftMs,
    long idleTimeoutMs,
    CatchUpCost asGiven,
    CatchUpCost unaligned,
    CatchUpCost advised,
    @JsonIgnore List<Exposure> exposures) {
  /** With this drift, Flink before 2.3 still reads a day in a few minutes. */
  private static final long MOST_MINUTES = 10;

  public static CatchUpAdvice of(
      List<Exposure> exposures,
      Duration maxDrift,
      CatchUpCost asGiven,
      CatchUpCost unaligned,
      CatchUpCost advised) {
    return new CatchUpAdvice(
        maxDrift.toMillis(),
        advised.course().sources().stream()
            .mapToLong(it -> it.safeIdleTimeout().toMillis())
            .max()
            .orElseThrow(),
        asGiven,
        unaligned,
        advised,
        exposures);
  }

  /**
   * The job's own if it has one. Alignment lets about one drift through in a second, so otherwise
   * it is what the readers cover in two, in whole minutes.
   */
  public static Duration driftFor(Course course) {
    double minutes = 2.0 * course.spanMillis() / Math.max(1, course.durationMillis()) / 60;
    return course
        .maxDrift()
        .orElse(Duration.ofMinutes((long) Math.max(1, Math.min(MOST_MINUTES, Math.ceil(minutes)))));
  }

  /** What to change, and what each change costs. */
  public List<String> sentences() {
    var sentences = new ArrayList<String>();
    if (exposures.stream().anyMatch(Exposure::isExposed) && asGiven.lost() > advised.lost()) {
      sentences.add(
          "As it stands, "
              + asGiven.phrase()
              + " while catching up, since "
              + CatchUpLoss.cause(exposures).orElseThrow()
              + ".");
    }
    if (exposures.stream().anyMatch(Exposure::afterSource)) {
      sentences.add("Keep a watermark for each partition, in the source.");
    }
    if (exposures.stream().anyMatch(it -> it.safeIdleTimeout() != null)) {
      sentences.add(
          "Raise the idle timeout to %s, so that no partition goes idle while it waits its turn; a silent one then holds results back that long."
              .formatted(Durations.format(idleTimeoutMs)));
    }
    sentences.add(
        (unaligned.maxDriftMs() != null
                    ? "Keep the alignment, with a max-drift of %s: "
                    : "Align the watermarks, with a max-drift of %s: ")
                .formatted(Durations.format(maxDriftMs))
            + change(
                "the state while catching up",
                Words.number(unaligned.state().catchUp()),
                Words.number(advised.state().catchUp()))
            + ", and "
            + change(
                "the time that it takes",
                Durations.roughly(unaligned.durationMs()),
                Durations.roughly(advised.durationMs()))
            + ".");
    sentences.add("With these settings, " + advised.phrase() + " while catching up.");
    return sentences;
  }

  private static String change(String what, String from, String to) {
    return from.equals(to) ? what + " stays at " + from : what + " goes from " + from + " to " + to;
  }
}
