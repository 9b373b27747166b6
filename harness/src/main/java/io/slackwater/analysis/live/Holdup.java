package io.slackwater.analysis.live;

import io.slackwater.live.Sample;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Where the watermark of a vertex is held.
 *
 * @param origin a vertex that makes watermarks
 * @param tasks those of its tasks that hold it, all at the same watermark
 */
record Holdup(VertexHistory waiting, VertexHistory origin, List<TaskHistory> tasks) {
  /**
   * Follows a watermark that stands still upstream. A task holds it if its own is just the same:
   * one that is lower has been passed, and so is idle. If all are higher, they are still on their
   * way, and nothing holds it.
   */
  static List<Holdup> of(JobHistory job, VertexHistory waiting) {
    var found = new ArrayList<Holdup>();
    for (VertexHistory input : waiting.isSource() ? List.of(waiting) : job.inputs(waiting)) {
      follow(job, waiting, input, waiting.watermark(), new HashSet<>(), found);
    }
    return found;
  }

  long watermark() {
    return tasks.get(0).watermark();
  }

  boolean hasWatermark() {
    return watermark() != Sample.NO_WATERMARK;
  }

  private static void follow(
      JobHistory job,
      VertexHistory waiting,
      VertexHistory vertex,
      long held,
      Set<String> seen,
      List<Holdup> found) {
    if (!seen.add(vertex.vertex().id() + held)) {
      return;
    }
    if (vertex.assignsWatermarks()) {
      VertexHistory origin = job.asSource(vertex);
      List<TaskHistory> tasks =
          origin.tasks().stream().filter(it -> it.isStill() && it.watermark() == held).toList();
      if (!tasks.isEmpty()) {
        found.add(new Holdup(waiting, origin, tasks));
      }
      return;
    }
    // An interval join sends on a watermark that trails the one that it got.
    vertex.tasks().stream()
        .filter(task -> task.watermark() == held || task.last().inputWatermark() == held)
        .map(task -> task.last().inputWatermark())
        .distinct()
        .forEach(
            got -> job.inputs(vertex).forEach(it -> follow(job, waiting, it, got, seen, found)));
  }
}
