package io.slackwater.live;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster showed of one job at one moment. Watermarks are as Flink has them: epoch
 * milliseconds, and {@link #NO_WATERMARK} before the first. Counts run from a task's start.
 *
 * @param state as Flink names it, such as {@code RUNNING}
 * @param time by the cluster's clock
 * @param vertices each after those that feed it
 * @param failures the last few, newest first
 */
public record Sample(
    String id,
    String name,
    String state,
    Instant time,
    List<Vertex> vertices,
    @Nullable Long restarts,
    List<Failure> failures) {
  public static final long NO_WATERMARK = Long.MIN_VALUE;

  /**
   * A chain of operators.
   *
   * @param description its operators as the job's plan has them, one on each line
   * @param uptime since its tasks last started
   * @param tasks those that have metrics
   */
  public record Vertex(
      String id,
      String name,
      String description,
      int parallelism,
      Status status,
      Duration uptime,
      List<Input> inputs,
      List<Task> tasks) {
    public boolean isKeyed() {
      return inputs.stream().anyMatch(input -> input.shipping().equals("HASH"));
    }
  }

  /** How far a vertex's tasks are. */
  public enum Status {
    NOT_RUNNING,
    RUNNING,
    PARTLY_FINISHED,
    FINISHED
  }

  /** An edge into a vertex. {@code shipping} is as Flink names it, such as {@code HASH}. */
  public record Input(String vertex, String shipping) {}

  /**
   * One parallel copy of a vertex.
   *
   * @param records those that it took in
   * @param dropped those dropped as late; null if no operator counts them
   * @param reader null if it is no source
   */
  public record Task(
      int index,
      long inputWatermark,
      long outputWatermark,
      long records,
      @Nullable Long dropped,
      @Nullable Reader reader) {}

  /**
   * The source of a task. Of a wide source, only the tasks that are furthest behind are read
   * closely, and of the others just {@code assigned} is known.
   *
   * @param assigned how many Kafka partitions it has
   * @param pending the records that wait for it on the brokers
   * @param strained whether it is under back pressure, or busy all the time
   * @param idleMillis since its last record
   */
  public record Reader(
      int assigned,
      List<Partition> partitions,
      @Nullable Long pending,
      boolean strained,
      @Nullable Long idleMillis) {}

  /**
   * A partition of a Kafka topic.
   *
   * @param offset that of the last record read; negative if there has been none
   * @param watermark null before Flink 2.1, which does not show it
   */
  public record Partition(String topic, int number, long offset, @Nullable Long watermark) {
    public String name() {
      return topic + "-" + number;
    }
  }

  /** {@code task} is empty if the job failed as a whole. */
  public record Failure(Instant time, String task, String cause) {}

  public boolean hasEnded() {
    return isFinal(state);
  }

  /** Whether the job and each of its tasks have started, and it has not stopped since. */
  public boolean isRunning() {
    return state.equals("RUNNING")
        && vertices.stream().noneMatch(vertex -> vertex.status() == Status.NOT_RUNNING);
  }

  /** Whether each vertex that still runs has some. */
  public boolean hasMetrics() {
    return vertices.stream()
        .allMatch(it -> it.status() == Status.FINISHED || !it.tasks().isEmpty());
  }

  static boolean isFinal(String state) {
    return state.matches("FINISHED|CANCELED|FAILED|GONE");
  }
}
