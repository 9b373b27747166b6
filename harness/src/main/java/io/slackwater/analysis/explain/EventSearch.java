package io.slackwater.analysis.explain;

import io.slackwater.decode.EventDetail;
import io.slackwater.event.Event;
import io.slackwater.event.Role;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Observer;
import io.slackwater.replay.TapeDriver;
import io.slackwater.time.Instants;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the event that a subject names. */
final class EventSearch {
  /** The first match, and how many there were. */
  record Found(Event event, long matches) {}

  private @Nullable Event first;
  private @Nullable Event sample;
  private long matches;

  private EventSearch() {}

  static Found byId(TapeDriver tape, Experiment experiment, String id) {
    EventSearch result =
        search(tape, event -> !id.isEmpty() && event.id().equals(id), event -> true);
    if (result.first != null) {
      return new Found(result.first, result.matches);
    }
    if (!tape.summary().layout().has(Role.ID)) {
      throw new BadInputException(
          "The tape has no id field. Name it with --id FIELD, or pick the event with --line N.");
    }
    throw new BadInputException(
        "No event%s has the id %s.%s"
            .formatted(
                bySnapshot(experiment),
                Printable.quoted(id),
                result.sample == null
                    ? ""
                    : " Ids here look like " + Printable.quoted(result.sample.id()) + "."));
  }

  static Found byLine(TapeDriver tape, Experiment experiment, long line) {
    EventSearch result = search(tape, event -> event.line() == line, event -> event.line() < line);
    if (result.first != null) {
      return new Found(result.first, result.matches);
    }
    throw new BadInputException(
        "No event%s starts on line %d. It may be a header, a rejected record or past the end.%s"
            .formatted(
                bySnapshot(experiment),
                line,
                result.sample == null
                    ? ""
                    : " The nearest before it is line " + result.sample.line() + "."));
  }

  /** Also keeps, as a suggestion, the last event in the file that {@code near} allows. */
  private static EventSearch search(
      TapeDriver tape, Predicate<Event> wanted, Predicate<Event> near) {
    return tape.await(
        tape.observe(
            EventDetail.ALL,
            layout -> {
              var search = new EventSearch();
              return Observer.of(
                  event -> {
                    if (wanted.test(event) && search.matches++ == 0) {
                      search.first = event;
                    }
                    if (near.test(event)
                        && (search.sample == null || event.line() > search.sample.line())) {
                      search.sample = event;
                    }
                  },
                  () -> search);
            }));
  }

  private static String bySnapshot(Experiment experiment) {
    return experiment.atMillis() == Instants.NONE
        ? ""
        : " that had arrived by " + Instants.iso(experiment.atMillis());
  }
}
