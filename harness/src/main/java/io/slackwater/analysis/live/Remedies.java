package io.slackwater.analysis.live;

import static java.util.stream.Collectors.joining;

import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.time.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The cures of a running job's faults, and the commands that try them on a tape. */
final class Remedies {
  static final String IDLENESS =
      inBoth(
          "SET 'table.exec.source.idle-timeout' = '1 min'",
          "add withIdleness(Duration.ofMinutes(1)) to the WatermarkStrategy");
  static final String WATERMARKS =
      inBoth(
          "give the table a WATERMARK, and leave 'pipeline.auto-watermark-interval' above 0",
          "give the source a WatermarkStrategy such as forBoundedOutOfOrderness, and leave setAutoWatermarkInterval above 0");
  static final String NO_FUTURE =
      inBoth(
          "declare the WATERMARK on a computed column that is the LEAST of the event time and Kafka's timestamp",
          "filter out such records before watermarks are assigned, or cap the time in the timestamp assigner");
  static final String LONGER_LAG =
      inBoth(
          "lengthen the INTERVAL of the table's WATERMARK",
          "lengthen forBoundedOutOfOrderness, or add allowedLateness or sideOutputLateData");

  private static final int MOST_TOPICS = 5;
  private static final Pattern WINDOW =
      Pattern.compile("TumblingEventTimeWindows\\((\\d{1,12})\\)|size=\\[(\\d{1,9}) (ms|s|m|h|d)");

  private Remedies() {}

  static String inBoth(String sql, String dataStream) {
    return "In SQL, " + sql + ". In DataStream, " + dataStream + ".";
  }

  /** Records what an origin reads, and replays it in windows like those that wait for it. */
  static List<String> onTape(
      JobHistory job, VertexHistory origin, VertexHistory waiting, String flags) {
    List<String> topics = topics(job.sources(origin));
    String window =
        WINDOW
            .matcher(waiting.vertex().description())
            .results()
            .map(
                it ->
                    it.group(1) == null
                        ? it.group(2) + it.group(3)
                        : Durations.format(Long.parseLong(it.group(1))))
            .findFirst()
            .orElse("1m");
    String tapes = topics.stream().map(topic -> word(topic + ".jsonl")).collect(joining(" "));
    return recorded(topics, "%s --window %s %s".formatted(tapes, window, flags));
  }

  /**
   * Records each input of a vertex, and replays the job itself, once the cure is written into it.
   */
  static List<String> onJob(JobHistory job, VertexHistory waiting) {
    var replay = new StringBuilder(waiting.isSql() ? "job.sql" : "job.jar");
    for (VertexHistory source : job.sources(waiting)) {
      topics(List.of(source))
          .forEach(
              topic ->
                  replay.append(" --table ").append(word(source.name() + "=" + topic + ".jsonl")));
    }
    return recorded(topics(job.sources(waiting)), replay.toString());
  }

  private static List<String> recorded(List<String> topics, String replay) {
    var commands = new ArrayList<String>();
    for (String topic : topics) {
      commands.add(
          "slackwater record %s --bootstrap-servers HOST:9092 --output %s"
              .formatted(word(topic), word(topic + ".jsonl")));
    }
    commands.add("slackwater compare " + replay);
    return commands;
  }

  /** A source that shows no topic is not Kafka's, or has no partition yet. */
  private static List<String> topics(List<VertexHistory> sources) {
    return sources.stream()
        .flatMap(
            it ->
                it.topics().isEmpty()
                    ? Stream.of("TOPIC")
                    : it.topics().stream().limit(MOST_TOPICS))
        .distinct()
        .toList();
  }

  private static String word(String text) {
    return Words.forShell(Printable.of(text));
  }
}
