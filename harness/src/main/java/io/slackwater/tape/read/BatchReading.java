package io.slackwater.tape.read;

import io.slackwater.event.Event;
import io.slackwater.tape.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tape's events in file order. */
final class BatchReading extends GuardedReading {
  /** Batches one after another. */
  interface Source {
    /** Null at the end. */
    @Nullable Batch next();
  }

  private final Source batches;
  private List<Event> events = List.of();
  private long firstLine;
  private int index;

  BatchReading(Layout layout, Source batches) {
    super(layout);
    this.batches = batches;
  }

  @Override
  @Nullable Event read(long position) {
    while (index == events.size()) {
      Batch batch = batches.next();
      if (batch == null) {
        return null;
      }
      events = batch.events;
      firstLine = batch.firstLine;
      index = 0;
    }
    Event event = events.get(index++);
    return Batch.placed(event, event.id(), position, firstLine);
  }
}
