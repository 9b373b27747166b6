package io.slackwater.analysis.live;

import static java.util.Objects.requireNonNullElse;

import io.slackwater.live.Sample;
import io.slackwater.live.Sample.Partition;
import io.slackwater.live.Sample.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** One task in each of two or more samples, which are {@code span} apart from first to last. */
record TaskHistory(List<Task> samples, Duration span) {
  /** A reader that keeps up still has what came since its last fetch waiting for it. */
  private static final Duration USUAL_BACKLOG = Duration.ofSeconds(2);

  Task last() {
    return samples.get(samples.size() - 1);
  }

  long watermark() {
    return last().outputWatermark();
  }

  boolean hasWatermark() {
    return watermark() != Sample.NO_WATERMARK;
  }

  /** Whether the watermark that it sends stood still. */
  boolean isStill() {
    return samples.stream().allMatch(task -> task.outputWatermark() == watermark());
  }

  /** Those that came while it was watched. */
  long records() {
    return Math.max(rise(Task::records), partitions().stream().mapToLong(this::records).sum());
  }

  long dropped() {
    return rise(task -> requireNonNullElse(task.dropped(), 0L));
  }

  boolean hasEverRead() {
    return last().records() > 0 || partitions().stream().anyMatch(it -> it.offset() >= 0);
  }

  int assigned() {
    return last().reader() == null ? 0 : last().reader().assigned();
  }

  List<Partition> partitions() {
    return last().reader() == null ? List.of() : last().reader().partitions();
  }

  /** Those whose offsets stood still. */
  List<Partition> silentPartitions() {
    return partitions().stream().filter(it -> offsets(it).count() > 1 && records(it) == 0).toList();
  }

  /** Whether it cannot keep up, so that a partition from which it read nothing may have records. */
  boolean isBehind() {
    long usual = records() * USUAL_BACKLOG.toMillis() / Math.max(1, span.toMillis());
    List<Long> pending = readers().map(Sample.Reader::pending).filter(Objects::nonNull).toList();
    return (!pending.isEmpty() && pending.stream().allMatch(count -> count > usual))
        || (hasEverRead()
            && 2 * readers().filter(Sample.Reader::strained).count() >= samples.size());
  }

  TaskHistory withWatermarksOf(TaskHistory assigner) {
    var joined = new ArrayList<Task>();
    for (int i = 0; i < samples.size(); i++) {
      Task own = samples.get(i);
      long watermark = assigner.samples.get(i).outputWatermark();
      joined.add(
          new Task(
              own.index(),
              own.inputWatermark(),
              watermark,
              own.records(),
              own.dropped(),
              own.reader()));
    }
    return new TaskHistory(joined, span);
  }

  private long records(Partition partition) {
    return partition.offset() - offsets(partition).findFirst().orElse(partition.offset());
  }

  private Stream<Long> offsets(Partition partition) {
    return readers()
        .flatMap(reader -> reader.partitions().stream())
        .filter(it -> it.number() == partition.number() && it.topic().equals(partition.topic()))
        .map(Partition::offset);
  }

  private Stream<Sample.Reader> readers() {
    return samples.stream().map(Task::reader).filter(Objects::nonNull);
  }

  private long rise(ToLongFunction<Task> count) {
    return Math.max(0, count.applyAsLong(last()) - count.applyAsLong(samples.get(0)));
  }
}
