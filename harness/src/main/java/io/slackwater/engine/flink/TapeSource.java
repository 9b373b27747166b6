package io.slackwater.engine.flink;

import io.slackwater.event.Event;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Emits the whole tape into one branch of the job, whose number is its one starting record. A
 * replay takes no checkpoints, so it needs none of a source's machinery.
 *
 * <p>Events go in batches. Each policy then works through many in a row, and its state stays in the
 * processor's cache.
 */
abstract sealed class TapeSource extends RichFlatMapFunction<Long, List<Event>>
    permits InProcessSource, ShippedFileSource {
  private static final long serialVersionUID = 1L;

  /** Called by the client once the job is over. */
  void release() {}

  /** Hands on batches until there is none. */
  static void emitAll(Callable<@Nullable List<Event>> batches, Collector<List<Event>> out)
      throws Exception {
    for (List<Event> batch = batches.call(); batch != null; batch = batches.call()) {
      if (Thread.interrupted()) {
        throw new InterruptedException("The job was cancelled.");
      }
      out.collect(batch);
    }
  }
}
