package io.slackwater.analysis.doctor;

import io.slackwater.event.Event;
import io.slackwater.time.Instants;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;

/**
 * Stands in for an arrival clock. An event's delay is how far it lies outside the times of the
 * events around it, so on a tape in order it is 0. Items come out in order, a few behind.
 */
final class Neighbours<T> {
  private static final int EACH_SIDE = 11;

  private final Function<T, Event> eventOf;
  private final Predicate<Event> tellsTheTime;
  private final ObjLongConsumer<T> out;
  private final Deque<T> before = new ArrayDeque<>();
  private final Deque<T> after = new ArrayDeque<>();
  private final long[] scratch = new long[EACH_SIDE];

  Neighbours(Function<T, Event> eventOf, Predicate<Event> tellsTheTime, ObjLongConsumer<T> out) {
    this.eventOf = eventOf;
    this.tellsTheTime = tellsTheTime;
    this.out = out;
  }

  void add(T item) {
    after.addLast(item);
    if (after.size() > EACH_SIDE) {
      release();
    }
  }

  void finish() {
    while (!after.isEmpty()) {
      release();
    }
  }

  private void release() {
    T item = after.removeFirst();
    long own = eventOf.apply(item).eventTimeMillis();
    long earlier = median(before);
    long later = median(after);
    // With nothing before it an event cannot be shown to be behind, nor ahead with nothing after.
    long least =
        earlier == Instants.NONE
            ? own
            : later == Instants.NONE ? earlier : Math.min(earlier, later);
    long greatest = later == Instants.NONE ? own : Math.max(earlier, later);
    out.accept(item, own < least ? least - own : Math.min(0, greatest - own));
    before.addLast(item);
    if (before.size() > EACH_SIDE) {
      before.removeFirst();
    }
  }

  private long median(Deque<T> items) {
    int count = 0;
    for (T item : items) {
      Event event = eventOf.apply(item);
      if (tellsTheTime.test(event)) {
        scratch[count++] = event.eventTimeMillis();
      }
    }
    Arrays.sort(scratch, 0, count);
    return count < 3 ? Instants.NONE : scratch[count / 2];
  }
}
