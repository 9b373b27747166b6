package io.slackwater.analysis.live;

import io.slackwater.live.Sample;
import io.slackwater.message.Printable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A chain of operators while it was watched. {@code vertex} is its last sample. */
record VertexHistory(Sample.Vertex vertex, List<TaskHistory> tasks) {
  /** Flink 2.3 calls a table's source {@code KafkaSource-CATALOG.DATABASE.TABLE}. */
  private static final Pattern AROUND_NAME =
      Pattern.compile("^Source: (?:KafkaSource-[^. ]+\\.[^. ]+\\.)?|\\[\\d+]$");

  private static final Pattern IDLE_TIMEOUT = Pattern.compile("idletimeout=\\[(\\d{1,15})]");

  /** That of its first operator, as its author would know it. */
  String name() {
    return AROUND_NAME.matcher(vertex.name().replaceFirst("(?s) -> .*", "")).replaceAll("");
  }

  String shownName() {
    return Printable.name(name(), 60);
  }

  boolean isSource() {
    return vertex.inputs().isEmpty();
  }

  boolean isSql() {
    return vertex.description().matches("(?s).*\\[\\d+]:.*");
  }

  boolean isFinished() {
    return vertex.status() == Sample.Status.FINISHED;
  }

  /** Whether watermarks start here, and do not just pass through. */
  boolean assignsWatermarks() {
    return isSource()
        || vertex.description().matches("(?s).*(?:Timestamps/Watermarks|WatermarkAssigner).*")
        || (tasks.stream().anyMatch(TaskHistory::hasWatermark)
            && tasks.stream().allMatch(it -> it.last().inputWatermark() == Sample.NO_WATERMARK));
  }

  /**
   * The lowest that its tasks had reached, some samples before the last. Keyed tasks all get the
   * same watermarks, so of them it is the highest: a lower one is a figure that Flink failed to
   * refresh.
   */
  private long watermark(int samplesBack) {
    return tasks.stream()
        .map(task -> task.samples().get(task.samples().size() - 1 - samplesBack))
        .mapToLong(task -> isSource() ? task.outputWatermark() : task.inputWatermark())
        .reduce(vertex.isKeyed() ? Math::max : Math::min)
        .orElse(Sample.NO_WATERMARK);
  }

  long watermark() {
    return watermark(0);
  }

  boolean isStill() {
    return tasks.isEmpty() || watermark(tasks.get(0).samples().size() - 1) == watermark();
  }

  boolean hasJustMoved() {
    return watermark(1) != watermark();
  }

  long records() {
    return tasks.stream().mapToLong(TaskHistory::records).sum();
  }

  long dropped() {
    return tasks.stream().mapToLong(TaskHistory::dropped).sum();
  }

  /** Whether it has dropped any since it started. */
  boolean hasEverDropped() {
    return tasks.stream().map(task -> task.last().dropped()).anyMatch(it -> it != null && it > 0);
  }

  /** Whether its watermark has kept pace with the clock, and so was not old in the first sample. */
  boolean keptPace(Duration longest) {
    return !isStill()
        && watermark() - longest.toMillis() < watermark(tasks.get(0).samples().size() - 1);
  }

  boolean isBehind() {
    return tasks.stream().anyMatch(TaskHistory::isBehind);
  }

  boolean isQuiet() {
    return records() == 0 && !isBehind();
  }

  Stream<Sample.Partition> partitions() {
    return tasks.stream().flatMap(task -> task.partitions().stream());
  }

  List<String> topics() {
    return partitions().map(Sample.Partition::topic).distinct().sorted().toList();
  }

  /** Zero is none. Only the plan of a SQL source says, and on Flink 2.3 not even that. */
  Optional<Duration> idleTimeout() {
    return IDLE_TIMEOUT
        .matcher(vertex.description())
        .results()
        .map(found -> Duration.ofMillis(Long.parseLong(found.group(1))))
        .findFirst()
        .or(
            () ->
                Optional.of(Duration.ZERO)
                    .filter(none -> vertex.description().contains("watermarkEmitStrategy=")));
  }
}
