package io.slackwater.engine.flink;

import io.slackwater.event.Event;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.jspecify.annotations.Nullable;

/**
 * Pours the whole tape into one branch of the job, whose number is its one starting record. A
 * replay takes no checkpoints, so it needs none of a source's machinery.
 *
 * <p>Events go in batches. Each policy then works through many in a row, and its state stays in the
 * processor's cache.
 */
abstract sealed class TapeSource extends RichFlatMapFunction<Long, List<Event>>
    permits InProcessSource, ShippedFileSource {
  private static final long serialVersionUID = 1L;
  private static final int BATCH_EVENTS = 1 << 14;
  private static final int BATCH_CHARACTERS = 1 << 20;

  /** Events in order, then null. */
  interface Events {
    @Nullable Event next() throws IOException;
  }

  /** Called by the client once the job is over. */
  void release() {}

  /** The next events; empty at the end. */
  static List<Event> nextBatch(Events events) throws IOException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException("The job was cancelled.");
    }
    var batch = new ArrayList<Event>();
    for (long characters = 0; batch.size() < BATCH_EVENTS && characters < BATCH_CHARACTERS; ) {
      Event event = events.next();
      if (event == null) {
        break;
      }
      batch.add(event);
      characters += event.key().length() + event.source().length() + event.id().length();
    }
    return batch;
  }
}
