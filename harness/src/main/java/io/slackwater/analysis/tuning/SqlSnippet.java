package io.slackwater.analysis.tuning;

import io.slackwater.message.Printable;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Rules;
import io.slackwater.time.SqlIntervals;
import io.slackwater.window.LocalDays;
import io.slackwater.window.Sessions;
import io.slackwater.window.Sliding;
import io.slackwater.window.Tumbling;
import io.slackwater.window.WindowKind;
import java.time.Duration;
import java.util.ArrayList;

/** Settings for Flink SQL. */
final class SqlSnippet {
  private SqlSnippet() {}

  static Snippet of(WindowKind windows, Policy policy, String eventTimeField) {
    String column =
        eventTimeField.matches("\\w*_\\w*|ts")
            ? eventTimeField
            : "`" + Printable.of(eventTimeField).replace("`", "``") + "`";
    Partitioning partitioning = policy.partitioning();
    var lines = new ArrayList<String>();
    if (!policy.allowedLateness().isZero()) {
      lines.add(
          "-- SQL has no allowed lateness, so it drops the events that would be corrections.");
    }
    if (Rules.isShifted(windows)) {
      lines.add("-- With a window offset, Flink SQL 2.2 can lose events that were on time.");
    }
    if (partitioning.maxAhead() != null) {
      lines.add(
          "-- SQL has no max-ahead guard, so one timestamp from the future closes every window.");
    }
    if (partitioning.idleTimeout() != null) {
      lines.add(set("table.exec.source.idle-timeout", partitioning.idleTimeout()));
    }
    if (!partitioning.interval().isZero()) {
      lines.add(set("pipeline.auto-watermark-interval", partitioning.interval()));
    }
    if (windows instanceof LocalDays days) {
      lines.add(
          "SET 'table.local-time-zone' = '" + days.zone() + "'; -- for a TIMESTAMP_LTZ column");
    }
    lines.add("WATERMARK FOR %1$s AS %1$s - %2$s".formatted(column, SqlIntervals.of(policy.lag())));
    lines.add("FROM TABLE(" + windowFunction(windows, column) + ")");
    return new Snippet("Flink SQL", "sql", String.join("\n", lines));
  }

  private static String windowFunction(WindowKind windows, String column) {
    String source = "TABLE events, DESCRIPTOR(" + column + ")";
    if (windows instanceof Tumbling each) {
      return "TUMBLE(%s, %s%s)"
          .formatted(source, SqlIntervals.of(each.size()), offset(each.offset()));
    }
    if (windows instanceof Sliding each) {
      return "HOP(%s, %s, %s%s)"
          .formatted(
              source,
              SqlIntervals.of(each.slide()),
              SqlIntervals.of(each.size()),
              offset(each.offset()));
    }
    if (windows instanceof LocalDays each) {
      return "TUMBLE(%s, %s)".formatted(source, SqlIntervals.of(Duration.ofDays(each.days())));
    }
    return "SESSION(TABLE events PARTITION BY `key`, DESCRIPTOR(%s), %s)"
        .formatted(column, SqlIntervals.of(((Sessions) windows).gap()));
  }

  private static String set(String option, Duration value) {
    return "SET '" + option + "' = '" + value.toMillis() + " ms';";
  }

  private static String offset(Duration offset) {
    return offset.isZero() ? "" : ", " + SqlIntervals.of(offset);
  }
}
