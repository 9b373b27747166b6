package io.slackwater.analysis.live;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.slackwater.live.Sample;
import io.slackwater.message.Printable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A job's graph over its newest samples, all of one run of its tasks. */
final class JobHistory {
  /** What stands still for this long is taken to have stopped. It is two of Flink's fetches. */
  static final Duration PATIENCE = Duration.ofSeconds(18);

  private final Sample last;
  private final Duration span;
  private final Map<String, VertexHistory> vertices = new LinkedHashMap<>();
  private final Map<String, EventTimeUse> uses = new HashMap<>();

  private JobHistory(List<Sample> samples) {
    this.last = samples.get(samples.size() - 1);
    this.span = Duration.between(samples.get(0).time(), last.time());
    Map<String, List<Sample.Vertex>> byId =
        samples.stream()
            .flatMap(it -> it.vertices().stream())
            .collect(groupingBy(Sample.Vertex::id));
    for (Sample.Vertex vertex : last.vertices()) {
      List<TaskHistory> tasks =
          byId.getOrDefault(vertex.id(), List.of()).stream()
              .flatMap(it -> it.tasks().stream())
              .collect(groupingBy(Sample.Task::index, TreeMap::new, toList()))
              .values()
              .stream()
              .filter(task -> task.size() == samples.size())
              .map(task -> new TaskHistory(task, span))
              .toList();
      vertices.put(vertex.id(), new VertexHistory(vertex, tasks));
      uses.put(vertex.id(), EventTimeUse.of(vertex, last.vertices()));
    }
  }

  /** Empty unless the last two samples can be compared. */
  static Optional<JobHistory> of(List<Sample> samples) {
    Instant end = samples.get(samples.size() - 1).time();
    int from = samples.size();
    while (from > 0
        && samples.get(from - 1).isRunning()
        && samples.get(from - 1).hasMetrics()
        && (from == samples.size()
            || (!RestartCheck.cameBetween(samples.get(from - 1), samples.get(from))
                && samples.get(from).time().plus(PATIENCE).isAfter(end)))) {
      from--;
    }
    return samples.size() - from < 2
        ? Optional.empty()
        : Optional.of(new JobHistory(samples.subList(from, samples.size())));
  }

  String name() {
    return Printable.name(last.name(), 60);
  }

  long nowMillis() {
    return last.time().toEpochMilli();
  }

  Duration span() {
    return span;
  }

  /** To go into a sentence: {@code the 20s watched}. */
  String watched() {
    return "the " + Phrases.span(span.toMillis()) + " watched";
  }

  /** Those that still run. */
  List<VertexHistory> vertices() {
    return vertices.values().stream().filter(vertex -> !vertex.isFinished()).toList();
  }

  List<VertexHistory> sources() {
    return vertices().stream().filter(VertexHistory::isSource).toList();
  }

  boolean surelyWaits(VertexHistory vertex) {
    return uses.get(vertex.vertex().id()) == EventTimeUse.CERTAIN;
  }

  /** The vertices that wait for the watermark, and then those that may, if there is one. */
  List<VertexHistory> waiting() {
    return vertices().stream()
        .filter(
            vertex ->
                surelyWaits(vertex)
                    || (uses.get(vertex.vertex().id()) == EventTimeUse.POSSIBLE
                        && origins(vertex).stream().anyMatch(JobHistory::makesWatermarks)))
        .sorted(Comparator.comparing(vertex -> !surelyWaits(vertex)))
        .toList();
  }

  List<VertexHistory> inputs(VertexHistory vertex) {
    return vertex.vertex().inputs().stream()
        .map(input -> vertices.get(input.vertex()))
        .filter(Objects::nonNull)
        .filter(input -> !input.isFinished())
        .toList();
  }

  /** Where the watermarks that reach a vertex are made. */
  List<VertexHistory> origins(VertexHistory vertex) {
    return vertex.isSource()
        ? List.of(vertex)
        : nearest(inputs(vertex), VertexHistory::assignsWatermarks);
  }

  List<VertexHistory> sources(VertexHistory vertex) {
    return nearest(List.of(vertex), VertexHistory::isSource);
  }

  /**
   * Where watermarks are assigned after a source, and each task gets the records of just one of the
   * source's, this is that source with those watermarks. Otherwise it is the origin itself.
   */
  VertexHistory asSource(VertexHistory origin) {
    VertexHistory source = origin;
    for (int step = 0; step < vertices.size() && isForwarded(source); step++) {
      source = inputs(source).get(0);
    }
    if (origin.isSource() || !source.isSource() || source.tasks().size() != origin.tasks().size()) {
      return origin;
    }
    var tasks = new ArrayList<TaskHistory>();
    for (int i = 0; i < source.tasks().size(); i++) {
      tasks.add(source.tasks().get(i).withWatermarksOf(origin.tasks().get(i)));
    }
    return new VertexHistory(source.vertex(), tasks);
  }

  static boolean makesWatermarks(VertexHistory origin) {
    return origin.tasks().stream().anyMatch(TaskHistory::hasWatermark)
        || origin
            .partitions()
            .anyMatch(it -> it.watermark() != null && it.watermark() != Sample.NO_WATERMARK);
  }

  private boolean isForwarded(VertexHistory vertex) {
    return inputs(vertex).size() == 1
        && vertex.vertex().inputs().get(0).shipping().equals("FORWARD");
  }

  /** The first vertices that are wanted, on each way upstream from these. */
  private List<VertexHistory> nearest(List<VertexHistory> from, Predicate<VertexHistory> wanted) {
    var seen = new LinkedHashMap<String, VertexHistory>();
    var next = new ArrayList<>(from);
    while (!next.isEmpty()) {
      VertexHistory vertex = next.remove(0);
      if (seen.put(vertex.vertex().id(), vertex) == null && !wanted.test(vertex)) {
        next.addAll(inputs(vertex));
      }
    }
    return seen.values().stream().filter(wanted).toList();
  }
}
