package io.slackwater.analysis.explain;

import io.slackwater.event.Event;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.replay.Trace;
import io.slackwater.time.Instants;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Spells the times and names in a story. Dates are left out where they are the story's own. */
final class Wording {
  private static final int LONGEST_NAME = 60;

  private final Instant day;

  Wording(Instant day) {
    this.day = day;
  }

  String time(Instant instant) {
    return Instants.readableOn(day, instant);
  }

  String time(long millis) {
    return time(Instant.ofEpochMilli(millis));
  }

  String window(Instant start, Instant end) {
    return Instants.readableSpan(day, start, end);
  }

  String window(Trace.Placement placement) {
    return window(
        Instant.ofEpochMilli(placement.startMillis()), Instant.ofEpochMilli(placement.endMillis()));
  }

  /** {@code event e7 (line 9)}, or {@code the event on line 9} if it has no id. */
  static String event(Event event) {
    String noun = event.retraction() ? "retraction" : "event";
    return event.id().isEmpty()
        ? "the " + noun + " on line " + event.line()
        : noun + " " + name(event.id()) + " (line " + event.line() + ")";
  }

  /** The event, with its partition if it has one. */
  static String placed(Event event) {
    return event(event)
        + (event.partition().isEmpty() ? "" : " on partition " + name(event.partition()));
  }

  static String name(String text) {
    return Printable.name(text, LONGEST_NAME);
  }

  static String totals(long count, @Nullable BigDecimal sum) {
    return "count " + Words.number(count) + (sum == null ? "" : " and sum " + sum.toPlainString());
  }
}
