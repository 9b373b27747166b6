package io.slackwater.analysis.rows;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.slackwater.analysis.Conclusion;
import io.slackwater.message.Paragraphs;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.rows.LateRecord;
import io.slackwater.rows.Lateness;
import io.slackwater.rows.OutputRows;
import io.slackwater.rows.RowRun;
import io.slackwater.rows.TapeRecord;
import io.slackwater.rows.TimedTape;
import io.slackwater.rows.Trial;
import io.slackwater.time.Durations;
import io.slackwater.time.Instants;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code explain} found of one record in a user's job.
 *
 * @param neededLagMs the least lag that is sure to let it in everywhere; null if it met no operator
 *     that waits, or its table has no fixed lag
 * @param operators those that it reached, of the ones that wait for the watermark
 * @param rows the true rows that it is part of
 */
public record RecordStory(
    String schema,
    Conclusion conclusion,
    String table,
    long line,
    Instant eventTime,
    String policy,
    Fate fate,
    @Nullable Long neededLagMs,
    List<Stop> operators,
    List<Part> rows,
    List<String> warnings) {
  /** What became of it. */
  public enum Fate {
    ACCEPTED,
    LATE,
    /** It reached no operator that waits, and is in no row. */
    FILTERED
  }

  /**
   * How it met one operator.
   *
   * @param watermark null if there was none yet
   * @param deadline the least watermark that the operator can lose it to
   */
  public record Stop(
      String name,
      boolean late,
      @Nullable Instant watermark,
      Instant deadline,
      @Nullable Long neededLagMs) {}

  /**
   * A true row, and how it was published.
   *
   * @param published null if it is missing
   */
  public record Part(
      String output,
      List<String> fields,
      List<@Nullable Object> truth,
      @Nullable List<@Nullable Object> published) {}

  /** The table may be left out if the job reads only one. */
  public static RecordStory of(
      RowTrials trials, @Nullable Duration lag, @Nullable String table, long line) {
    TimedTape tape = tapeOf(trials.job().timedTapes(), table, line);
    long millis = tape.eventTimes().applyAsLong(line);
    if (millis == Instants.NONE) {
      throw Paragraphs.refusal(
          "--line: the job takes no record with an event time from line %d of %s. It is a header, blank or rejected, or past the tape's end."
              .formatted(line, Printable.of(tape.table())));
    }
    var record = new TapeRecord(tape.table(), line);
    var trial = Trial.following(lag, record);
    RowRun run = trials.job().run(trial);
    PolicyRows policy = PolicyRows.of(trials, trial, run);
    Lateness lateness = run.lateness();
    List<Stop> stops =
        lateness.meetingsOf(record).stream()
            .map(
                it ->
                    new Stop(
                        it.operator(),
                        it.late(),
                        Instants.orNull(it.watermarkMillis()),
                        Instant.ofEpochMilli(it.deadlineMillis()),
                        lateness.neededLagMillis(it)))
            .distinct()
            .toList();
    List<Part> rows =
        IntStream.range(0, policy.outputs().size())
            .boxed()
            .flatMap(
                i -> parts(record, requireNonNull(run.traced()).get(i), policy.outputs().get(i)))
            .toList();
    LateRecord late = lateness.find(record);
    Fate fate =
        late != null
            ? Fate.LATE
            : stops.isEmpty() && rows.isEmpty() ? Fate.FILTERED : Fate.ACCEPTED;
    Long needed =
        late != null
            ? late.neededLagMs()
            : stops.stream()
                .map(Stop::neededLagMs)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
    String subject = "Line %d of %s".formatted(line, tape.table());
    Conclusion conclusion =
        late != null
            ? Conclusion.of(
                    "%s came late to %s, with %s."
                        .formatted(
                            subject,
                            late.operator(),
                            policy.lagMs() == null ? "the job's own lags" : policy.name()))
                .followedBy(
                    late.meeting().isLostToIdleness()
                        ? List.of(
                            "Its partition had been left out as idle. Without the idle timeout, the watermark would have waited for it.")
                        : List.of())
                .followedBy(
                    needed == null
                        ? List.of()
                        : List.of(
                            "A lag of %s would have kept it.".formatted(Durations.format(needed))))
            : fate == Fate.FILTERED
                ? Conclusion.of(
                    subject
                        + " reached no operator that is known to wait for the watermark, and no row could be tied to it. A filter or a join may have removed it.")
                : Conclusion.of(subject + " was accepted.");
    return new RecordStory(
        "slackwater.explain-record/1",
        conclusion,
        tape.table(),
        line,
        Instant.ofEpochMilli(millis),
        policy.name(),
        fate,
        needed,
        stops,
        rows,
        lateness.unknowns());
  }

  private static TimedTape tapeOf(List<TimedTape> tapes, @Nullable String table, long line) {
    List<TimedTape> named =
        tapes.stream().filter(it -> table == null || it.table().equals(table)).toList();
    if (named.size() != 1) {
      throw Paragraphs.refusal(
          tapes.isEmpty()
              ? "No table of the job has event time, so no record can be late."
              : "--line: name one of the job's streams, as in "
                  + tapes.stream()
                      .map(it -> Words.forShell(Printable.of(it.table()) + ":" + line))
                      .collect(joining(" or "))
                  + ".");
    }
    return named.get(0);
  }

  private static Stream<Part> parts(TapeRecord record, OutputRows truth, OutputDiff diff) {
    return truth.rows().stream()
        .filter(row -> row.lineage().stream().anyMatch(it -> it.origin().record().equals(record)))
        .map(
            row -> {
              OutputDiff.BadRow bad =
                  diff.faulty().stream()
                      .filter(it -> row.cells().equals(it.truth()))
                      .findFirst()
                      .orElse(null);
              return new Part(
                  diff.name(),
                  diff.fields(),
                  row.cells(),
                  bad == null ? row.cells() : bad.published());
            });
  }
}
