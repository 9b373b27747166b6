package io.slackwater.analysis.backlog;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.slackwater.message.Words;
import io.slackwater.rows.Exposure;
import io.slackwater.tape.backlog.Course;
import io.slackwater.tape.backlog.Fetching;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one policy costs when its tape is read as a backlog.
 *
 * @param lost events, or rows for a user's job
 * @param total of how many
 * @param driftMs the most that the partitions' event times drew apart; under alignment, once that
 *     had taken hold
 * @param openingDriftMs the most before then; null without alignment
 * @param maxDriftMs that of the alignment; null without one
 * @param assumed how the backlog was taken to be read
 */
public record CatchUpCost(
    long lost,
    long total,
    long driftMs,
    @Nullable Long openingDriftMs,
    @Nullable Long maxDriftMs,
    State state,
    long durationMs,
    String assumed,
    @JsonIgnore long lostLive,
    @JsonIgnore Unit unit,
    @JsonIgnore Course course) {

  /** What is counted. */
  public enum Unit {
    EVENTS("event", "lost"),
    ROWS("row", "wrong or missing");

    final String noun;
    final String fate;

    Unit(String noun, String fate) {
      this.noun = noun;
      this.fate = fate;
    }
  }

  /** The most held at once: windows of a key, or a job's state entries and timers. */
  public record State(
      long live, long catchUp, @JsonIgnore Held whileLive, @JsonIgnore Held whileCatchingUp) {}

  /** What was held at even steps of a run, and at its fullest. */
  public record Held(List<Long> samples, long most) {
    public static Held of(List<Long> samples) {
      return new Held(samples, samples.stream().reduce(0L, Math::max));
    }
  }

  public static CatchUpCost of(
      Unit unit, long total, long lostLive, long lost, Held live, Held behind, Course course) {
    return new CatchUpCost(
        lost,
        total,
        course.driftMillis(),
        course.openingDriftMillis(),
        course.maxDrift().map(Duration::toMillis).orElse(null),
        new State(live.most(), behind.most(), live, behind),
        course.durationMillis(),
        "Each reader handles %s a second. "
                .formatted(Words.count(course.sources().get(0).rate(), "record"))
            + "A "
            + Collections.max(course.sources(), Comparator.comparingLong(Fetching::fetchRecords))
                .assumption()
            + ".",
        lostLive,
        unit,
        course);
  }

  /** {@code up to 47% of the rows are wrong or missing}. */
  public String phrase() {
    return lost == 0
        ? "no %s is %s".formatted(unit.noun, unit.fate)
        : "up to %s of the %ss (%s) %s %s"
            .formatted(
                Words.percent(Math.min(lost, total), total),
                unit.noun,
                Words.number(lost),
                lost == 1 ? "is" : "are",
                unit.fate);
  }

  /**
   * {@code Catching up, up to 47% of the rows are wrong or missing: the watermark is assigned after
   * the source.}
   */
  public String sentence(List<Exposure> exposures) {
    return "Catching up, "
        + phrase()
        + (losesMuchMore() ? CatchUpLoss.cause(exposures).map(it -> ": " + it).orElse("") : "")
        + "."
        + (exposures.isEmpty() || exposures.stream().anyMatch(Exposure::exceedsAFetch)
            ? ""
            : " No partition of the tape fills a fetch, so a longer backlog may lose more.");
  }

  boolean losesMuchMore() {
    return lost > 2 * lostLive;
  }
}
