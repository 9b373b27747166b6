package io.slackwater.analysis.live;

import static java.util.stream.Collectors.joining;

import io.slackwater.live.Sample;
import java.util.List;
import java.util.regex.Pattern;

/** Whether a vertex waits for the watermark. Flink does not say, so its plan is read for it. */
enum EventTimeUse {
  NONE,
  /** A keyed function of the job's own, which may or may not set timers. */
  POSSIBLE,
  CERTAIN;

  private static final Pattern EVENT_TIME =
      Pattern.compile(
          "EventTime\\w*(?:Windows|Trigger)|Interval Join|isRowTime=true|order=\\[ROWTIME");
  private static final Pattern NOT_EVENT_TIME =
      Pattern.compile("ProcessingTime\\w*(?:Windows|Trigger)|GlobalWindows");
  private static final Pattern SQL_BY_TIME =
      Pattern.compile(
          "(?<!Local)Window(?:Aggregate|TableAggregate|Join|Rank|Deduplicate)[(\\[]|(?:OverAggregate|TemporalJoin|TemporalSort|Match)[(\\[]");
  private static final Pattern PROCTIME = Pattern.compile("PROCTIME\\(\\) AS ([^,\\]]+)");
  private static final Pattern TIMERLESS =
      Pattern.compile(
          "(?s)(?:\\[\\d+]:|Keyed (?:Reduce|Aggregation)|(?:Co-)?(?:Flat )?Map\\b|Filter\\b|Sink: |[^\n]*: Writer).*");

  static EventTimeUse of(Sample.Vertex vertex, List<Sample.Vertex> job) {
    String text = vertex.description() + "\n" + vertex.name();
    if (EVENT_TIME.matcher(text).find()) {
      return CERTAIN;
    }
    if (NOT_EVENT_TIME.matcher(text).find()) {
      return NONE;
    }
    if (SQL_BY_TIME.matcher(text).find()) {
      String plan = job.stream().map(Sample.Vertex::description).collect(joining("\n"));
      return isByProcessingTime(text, plan) ? NONE : CERTAIN;
    }
    // Windows count late records, and so does a pattern, by whichever time it goes.
    if (vertex.tasks().stream().anyMatch(task -> task.dropped() != null)) {
      return text.contains("CepOperator") ? POSSIBLE : CERTAIN;
    }
    return vertex.isKeyed() && !TIMERLESS.matcher(text).matches() ? POSSIBLE : NONE;
  }

  private static boolean isByProcessingTime(String operators, String plan) {
    // A window that was assigned upstream names its time column only there.
    String named = operators.contains("win_start=") ? plan : operators;
    return PROCTIME
        .matcher(plan)
        .results()
        .map(
            column ->
                "(?:time_col=\\[|orderBy=\\[|'w\\$, )" + Pattern.quote(column.group(1)) + "\\W")
        .anyMatch(use -> Pattern.compile(use).matcher(named).find());
  }
}
