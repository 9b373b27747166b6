package io.slackwater.analysis.rows;

import io.slackwater.finding.Terms;
import io.slackwater.message.Paragraphs;
import io.slackwater.message.Printable;
import io.slackwater.rows.Exposure;
import io.slackwater.rows.Lateness;
import io.slackwater.rows.TimedTape;
import io.slackwater.rows.Trial;
import io.slackwater.time.Durations;
import io.slackwater.time.SqlIntervals;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A change to a job's watermarks, in that job's own terms. */
final class JobSpelling {
  private JobSpelling() {}

  static Stream<String> of(Terms terms, Exposure exposure) {
    String name = Printable.name(exposure.table(), 40);
    return Stream.concat(
        Stream.of(
                terms == Terms.SQL
                    ? "Read %s with a connector that takes the watermark into its source, as kafka does"
                        .formatted(name)
                    : "Give the strategy of %s to fromSource, in place of assignTimestampsAndWatermarks"
                        .formatted(name))
            .filter(it -> exposure.afterSource()),
        Stream.ofNullable(exposure.safeIdleTimeout())
            .map(
                timeout ->
                    terms == Terms.SQL
                        ? idleTimeoutInSql(timeout)
                        : "Give the strategy of %s .withIdleness(%s)"
                            .formatted(name, Durations.inJava(timeout))));
  }

  private static String idleTimeoutInSql(Duration timeout) {
    return "SET 'table.exec.source.idle-timeout' = '%d s', with no 'scan.watermark.idle-timeout' on a table"
        .formatted(timeout.toSeconds());
  }

  /** {@code run} has the tables' lags before the change. */
  static String of(Terms terms, Trial.Change change, List<TimedTape> tables, Lateness run) {
    String names = Paragraphs.listed(tables.stream().map(TimedTape::table).toList());
    Duration timeout = change.idleTimeout();
    TimedTape table = tables.get(0);
    Duration lag =
        Objects.requireNonNullElse(
            change.lag(),
            Duration.ofMillis(Objects.requireNonNullElse(run.lagMillis(table.table()), 0L)));
    if (terms == Terms.SQL) {
      return timeout != null
          ? idleTimeoutInSql(timeout)
          : change.capped()
              ? "Make the watermark of %s %s - %s"
                  .formatted(names, table.cappedTime(), SqlIntervals.of(lag))
              : "Give the watermark of %s the %s".formatted(names, SqlIntervals.of(lag));
    }
    if (timeout != null) {
      return timeout.isZero()
          ? "Remove withIdleness from the strategy of " + names
          : "Add .withIdleness(%s) to the strategy of %s"
              .formatted(Durations.inJava(timeout), names);
    }
    return change.capped()
        ? "Have the watermark generator of %s take %s as each event's time"
            .formatted(names, table.cappedTime())
        : "Give %s forBoundedOutOfOrderness(%s)".formatted(names, Durations.inJava(lag));
  }
}
