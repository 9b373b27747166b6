package io.slackwater.tape;

import io.slackwater.event.Event;
import io.slackwater.event.EventCodec;
import io.slackwater.event.Filtered;
import io.slackwater.files.Spool;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Events in a spool, in the order of their positions. */
public final class EventSpool {
  private static final int BATCH_EVENTS = 1 << 12;
  private static final int BATCH_CHARACTERS = 1 << 20;

  private final Spool.Reader reader;
  private final EventCodec codec;
  private long position;

  public EventSpool(Spool.Reader reader, EventCodec codec) {
    this.codec = codec;
    this.reader = reader;
  }

  public static void add(List<Event> events, Spool spool, EventCodec codec) {
    for (Event event : events) {
      spool.add(out -> codec.write(event, out));
    }
  }

  /** How many events have been read. */
  public long position() {
    return position;
  }

  /** As {@link Reading#next}. */
  public @Nullable List<Event> next() {
    var batch = new ArrayList<Event>(BATCH_EVENTS);
    for (int characters = 0; batch.size() < BATCH_EVENTS && characters < BATCH_CHARACTERS; ) {
      Event event = reader.next(in -> codec.read(in, position));
      if (event == null) {
        break;
      }
      batch.add(event);
      position += Filtered.is(event) ? 0 : 1;
      characters += event.key().length() + event.source().length() + event.id().length();
    }
    return batch.isEmpty() ? null : batch;
  }
}
