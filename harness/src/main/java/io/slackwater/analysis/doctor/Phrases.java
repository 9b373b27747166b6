package io.slackwater.analysis.doctor;

import static java.util.stream.Collectors.joining;

import io.slackwater.event.Event;
import io.slackwater.event.Role;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.tape.Layout;
import io.slackwater.time.Durations;
import io.slackwater.time.Instants;
import java.time.Instant;
import java.util.List;

/** The wording that findings share. */
final class Phrases {
  private static final int MOST_LISTED = 3;
  private static final int LONGEST_NAME = 40;

  private Phrases() {}

  static String name(String text) {
    return Printable.shortened(text, LONGEST_NAME);
  }

  /** {@code partition 2}, {@code partitions 2, 5, 6 and others}. */
  static String list(String noun, List<String> names) {

    return noun
        + (names.size() == 1 ? " " : "s ")
        + names.stream().limit(MOST_LISTED).map(Phrases::name).collect(joining(", "))
        + (names.size() > MOST_LISTED ? " and others" : "");
  }

  /** {@code source a}, or {@code the stream} on a tape that names no feeds. */
  static String feeds(DelayProfile profile, List<String> names) {
    Layout layout = profile.tape().layout();
    if (layout.has(Role.SOURCE)) {
      return list("source", names);
    }
    return layout.has(Role.PARTITION) ? list("partition", names) : "the stream";
  }

  /** A clause that names the feeds, if the tape has any. */
  static String from(DelayProfile profile, List<String> names) {
    Layout layout = profile.tape().layout();
    return layout.has(Role.SOURCE) || layout.has(Role.PARTITION)
        ? ", from " + feeds(profile, names)
        : "";
  }

  /** {@code line 9 (e7) is stamped … and arrived at …}. */
  static String example(Event event) {
    return "%s is stamped %s%s"
        .formatted(
            line(event),
            time(event.eventTimeMillis()),
            event.arrivalTimeMillis() == Instants.NONE
                ? ""
                : " and arrived at " + time(event.arrivalTimeMillis()));
  }

  static String line(Event event) {
    return "line " + event.line() + (event.id().isEmpty() ? "" : " (" + name(event.id()) + ")");
  }

  static String time(long millis) {
    return Instants.readable(Instant.ofEpochMilli(millis));
  }

  /** {@code 5s to 2m}, or one figure if both read the same. */
  static String range(long leastMillis, long greatestMillis) {
    String least = Durations.roughly(leastMillis);
    String greatest = Durations.roughly(greatestMillis);
    return least.equals(greatest) ? least : least + " to " + greatest;
  }

  /** {@code 1 event is}, {@code 2 events are}. */
  static String eventsAre(long count) {
    return Words.count(count, "event") + (count == 1 ? " is" : " are");
  }
}
