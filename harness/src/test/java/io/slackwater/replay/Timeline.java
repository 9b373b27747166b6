package io.slackwater.replay;

import io.slackwater.event.Event;
import io.slackwater.tape.Tape;
import io.slackwater.time.Instants;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Builds a tape whose answer can be worked out by hand. Times are milliseconds. */
public final class Timeline {
  private final List<Event> events = new ArrayList<>();
  private String key = "";
  private String partition = "";
  private long recorded = Instants.NONE;

  public static Timeline tape() {
    return new Timeline();
  }

  /** Sets the key of the events that follow. */
  public Timeline key(String next) {
    key = next;
    return this;
  }

  /** Sets the partition of the events that follow. */
  public Timeline partition(int next) {
    partition = Integer.toString(next);
    return this;
  }

  /** Sets the watermark stored on the events that follow. */
  public Timeline recorded(long next) {
    recorded = next;
    return this;
  }

  /** Adds events with no arrival time. Their ids run e1, e2 and so on. */
  public Timeline events(long... times) {
    for (long time : times) {
      event(time, Instants.NONE);
    }
    return this;
  }

  public Timeline event(long time, long arrival) {
    int place = events.size();
    events.add(
        new Event(
            time,
            arrival,
            recorded,
            key,
            partition,
            "",
            "e" + (place + 1),
            BigDecimal.ONE,
            false,
            place,
            place + 2));
    return this;
  }

  public Tape done() {
    return new ListTape(List.copyOf(events));
  }
}
