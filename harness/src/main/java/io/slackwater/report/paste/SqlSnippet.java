package io.slackwater.report.paste;

import static java.util.stream.Collectors.joining;

import io.slackwater.message.Printable;
import io.slackwater.policy.OnLate;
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
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Settings for Flink SQL: what to add to a table called events, and a query of its windows. */
public final class SqlSnippet {
  private final Set<String> names = new HashSet<>();
  private final List<String> computed = new ArrayList<>();

  private SqlSnippet(EventFields fields) {
    Stream.concat(fields.time().stream(), fields.key().stream())
        .forEach(path -> names.add(path.get(0)));
  }

  static boolean canState(WindowKind windows, Policy policy) {
    return policy.auto() == null && !(isUneven(windows) && Rules.isShifted(windows));
  }

  static Snippet of(
      WindowKind windows,
      Policy policy,
      SpelledWaits waits,
      EventFields fields,
      @Nullable Duration maxDrift) {
    var columns = new SqlSnippet(fields);
    // Flink drops punctual rows of a TIMESTAMP_LTZ in such a zone, whose local time never goes
    // back.
    boolean local =
        windows instanceof LocalDays days && !TimeZone.getTimeZone(days.zone()).useDaylightTime();
    String time = columns.time(fields, local);
    List<String> key = fields.key().stream().map(columns::column).toList();
    Partitioning partitioning = policy.partitioning();
    var lines = new ArrayList<String>();
    Stream.concat(fields.cautions().stream(), differences(windows, policy, waits).stream())
        .forEach(caution -> lines.add("-- " + caution));
    if (partitioning.idleTimeout() != null) {
      lines.add(set("table.exec.source.idle-timeout", partitioning.idleTimeout()));
    }
    if (!partitioning.interval().isZero()) {
      lines.add(set("pipeline.auto-watermark-interval", partitioning.interval()));
    }
    // Windows of a TIMESTAMP_LTZ follow this zone, which is otherwise the machine's.
    lines.add(
        "SET 'table.local-time-zone' = '%s';"
            .formatted(windows instanceof LocalDays days ? days.zone() : "UTC"));
    lines.add("-- In CREATE TABLE events, after its columns:");
    lines.addAll(columns.computed);
    lines.add("WATERMARK FOR %1$s AS %1$s - %2$s".formatted(time, waits.lag()));
    if (maxDrift != null) {
      lines.add("-- In its WITH:");
      lines.add(alignment(maxDrift));
    }
    lines.add("-- The query:");
    lines.add(query(windows, time, key));
    return new Snippet("Flink SQL", Snippet.Language.SQL, String.join("\n", lines));
  }

  /** The options of a table. */
  public static String alignment(Duration maxDrift) {
    return "'scan.watermark.alignment.group' = 'events',\n'scan.watermark.alignment.max-drift' = '%d ms'"
        .formatted(maxDrift.toMillis());
  }

  private static List<String> differences(WindowKind windows, Policy policy, SpelledWaits waits) {
    var lines = new ArrayList<String>();
    if (waits.lateness() != null) {
      lines.add("SQL has no allowed lateness, so it drops the events that would be corrections.");
    }
    if (policy.onLate() == OnLate.BACKFILL) {
      lines.add("SQL has no backfill, so it drops the late events. The job file keeps them.");
    }
    if (Rules.isShifted(windows)) {
      lines.add(
          "Flink SQL 2.2 loses punctual events from a window with an offset. Take it off the time column instead.");
    }
    if (policy.partitioning().maxAhead() != null) {
      lines.add(
          "SQL has no max-ahead guard, so one timestamp from the future closes every window.");
    }
    if (policy.partitioning().scope() == Partitioning.Scope.STREAM) {
      lines.add(
          "SQL keeps a watermark for each Kafka partition. This was measured with one for all.");
    }
    return lines;
  }

  private String time(EventFields fields, boolean local) {
    String parts = fields.time().stream().map(SqlSnippet::quoted).collect(joining(", "));
    UnaryOperator<String> localTime =
        time -> add("local_time", "AS CAST(" + time + " AS TIMESTAMP(3))");
    if (fields.time().isEmpty()) {
      String stamp = add("row_time", "TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'");
      return local ? localTime.apply(stamp) : stamp;
    }
    if (fields.time().size() > 1) {
      return add("row_time", "AS TO_TIMESTAMP(CONCAT_WS(' ', " + parts + "))");
    }
    if (fields.unit() == null) {
      return local ? localTime.apply(parts) : column(fields.time().get(0));
    }
    String millis =
        switch (fields.unit()) {
          case S -> "ROUND(" + parts + " * 1000.0)";
          case SPREADSHEET -> "ROUND((" + parts + " - 25569) * 86400000.0)";
          case MS -> parts;
          case US -> parts + " / 1000";
          case NS -> parts + " / 1000000";
        };
    String instant = "TO_TIMESTAMP_LTZ(" + millis + ", 3)";
    return local ? localTime.apply(instant) : add("row_time", "AS " + instant);
  }

  /** A watermark and a window function take only a top-level column. */
  private String column(List<String> path) {
    return path.size() == 1 ? quoted(path) : add(String.join("_", path), "AS " + quoted(path));
  }

  private String add(String name, String definition) {
    if (!names.add(name)) {
      return add(name + "_", definition);
    }
    String column = quoted(List.of(name));
    computed.add(column + " " + definition + ",");
    return column;
  }

  private static String quoted(List<String> path) {
    return path.stream()
        .map(name -> "`" + Printable.of(name).replace("`", "``") + "`")
        .collect(joining("."));
  }

  private static String query(WindowKind windows, String time, List<String> key) {
    String keys = key.stream().map(column -> ", " + column).collect(joining());
    if (windows instanceof Sliding each && isUneven(each)) {
      // The table function refuses a size that is no multiple of the slide; this older form does
      // not.
      return "SELECT HOP_START(%1$s) AS window_start%2$s, COUNT(*) AS events\nFROM events\nGROUP BY HOP(%1$s)%2$s;"
          .formatted(time + ", " + hop(each), keys);
    }
    return "SELECT window_start, window_end%1$s, COUNT(*) AS events\nFROM TABLE(%2$s)\nGROUP BY window_start, window_end%1$s;"
        .formatted(keys, windowFunction(windows, time, key));
  }

  private static String windowFunction(WindowKind windows, String time, List<String> key) {
    String source = "TABLE events, DESCRIPTOR(" + time + ")";
    if (windows instanceof Tumbling each) {
      return "TUMBLE(%s, %s%s)"
          .formatted(source, SqlIntervals.of(each.size()), offset(each.offset()));
    }
    if (windows instanceof Sliding each) {
      return "HOP(%s, %s%s)".formatted(source, hop(each), offset(each.offset()));
    }
    if (windows instanceof LocalDays each) {
      return "TUMBLE(%s, %s)".formatted(source, SqlIntervals.of(Duration.ofDays(each.days())));
    }
    return "SESSION(TABLE events%s, DESCRIPTOR(%s), %s)"
        .formatted(
            key.isEmpty() ? "" : " PARTITION BY (" + String.join(", ", key) + ")",
            time,
            SqlIntervals.of(((Sessions) windows).gap()));
  }

  private static boolean isUneven(WindowKind windows) {
    return windows instanceof Sliding each && each.size().toMillis() % each.slide().toMillis() != 0;
  }

  private static String hop(Sliding windows) {
    return SqlIntervals.of(windows.slide()) + ", " + SqlIntervals.of(windows.size());
  }

  private static String set(String option, Duration value) {
    return "SET '" + option + "' = '" + value.toMillis() + " ms';";
  }

  private static String offset(Duration offset) {
    return offset.isZero() ? "" : ", " + SqlIntervals.of(offset);
  }
}
