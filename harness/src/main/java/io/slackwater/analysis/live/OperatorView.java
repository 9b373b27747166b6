package io.slackwater.analysis.live;

import io.slackwater.live.Sample;
import io.slackwater.time.Instants;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One box of a job's graph: a chain of operators.
 *
 * @param inputs the ids of those that feed it
 * @param watermark the lowest of its tasks that are not idle, and at most the end of the year 9999
 * @param ageMs by the cluster's clock; negative if the watermark is ahead of it
 * @param records those that it took in while it was watched; null if that is not known
 */
public record OperatorView(
    String id,
    String name,
    int parallelism,
    List<String> inputs,
    boolean finished,
    boolean waits,
    @Nullable Instant watermark,
    @Nullable Long ageMs,
    int idleTasks,
    @Nullable Long records) {

  static List<OperatorView> of(Sample last, Optional<JobHistory> history) {
    return last.vertices().stream().map(vertex -> of(vertex, last, history)).toList();
  }

  private static OperatorView of(Sample.Vertex vertex, Sample last, Optional<JobHistory> history) {
    Optional<VertexHistory> watched =
        history.stream()
            .flatMap(job -> job.vertices().stream())
            .filter(it -> it.vertex().id().equals(vertex.id()))
            .findFirst();
    // A task whose watermark stands still, and has been passed downstream, is idle.
    long passed =
        last.vertices().stream()
            .filter(next -> next.inputs().stream().anyMatch(it -> it.vertex().equals(vertex.id())))
            .flatMap(next -> next.tasks().stream())
            .mapToLong(Sample.Task::inputWatermark)
            .max()
            .orElse(Sample.NO_WATERMARK);
    List<Integer> idle =
        watched.stream()
            .flatMap(it -> it.tasks().stream())
            .filter(task -> task.isStill() && task.watermark() < passed && task.records() == 0)
            .map(task -> task.last().index())
            .toList();
    boolean assigns =
        watched.map(VertexHistory::assignsWatermarks).orElse(vertex.inputs().isEmpty());
    boolean allIdle = idle.size() == vertex.tasks().size();
    LongStream watermarks =
        vertex.tasks().stream()
            .filter(task -> allIdle || !idle.contains(task.index()))
            .mapToLong(task -> assigns ? task.outputWatermark() : task.inputWatermark());
    long lowest = (allIdle ? watermarks.max() : watermarks.min()).orElse(Sample.NO_WATERMARK);
    // Some operators send on a watermark that trails the lack of one.
    Instant watermark =
        lowest < Instants.EARLIEST ? null : Instant.ofEpochMilli(Math.min(lowest, Instants.LATEST));
    return new OperatorView(
        vertex.id(),
        vertex.name(),
        vertex.parallelism(),
        vertex.inputs().stream().map(Sample.Input::vertex).distinct().toList(),
        vertex.status() == Sample.Status.FINISHED,
        EventTimeUse.of(vertex, last.vertices()) == EventTimeUse.CERTAIN,
        watermark,
        watermark == null ? null : last.time().toEpochMilli() - watermark.toEpochMilli(),
        idle.size(),
        watched.map(VertexHistory::records).orElse(null));
  }
}
