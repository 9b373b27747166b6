package io.slackwater.analysis.explain;

import io.slackwater.event.Event;
import io.slackwater.event.Role;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Survey;
import io.slackwater.tape.Tape;
import io.slackwater.time.Instants;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the event that a subject names. */
final class EventSearch {

  /** The first match, and how many there were. */
  record Found(Event event, long matches) {}

  private record Result(
      @Nullable Event first, long matches, @Nullable Event sample, boolean hasIds) {}

  private EventSearch() {}

  static Found byId(Tape tape, Experiment experiment, String id) {
    Result result =
        search(tape, experiment, event -> !id.isEmpty() && event.id().equals(id), event -> true);
    if (result.first() != null) {
      return new Found(result.first(), result.matches());
    }
    if (!result.hasIds()) {
      throw new BadInputException(
          "The tape has no id field. Name it with --id FIELD, or pick the event with --line N.");
    }
    throw new BadInputException(
        "No event%s has the id %s.%s"
            .formatted(
                bySnapshot(experiment),
                Printable.quoted(id),
                result.sample() == null
                    ? ""
                    : " Ids here look like " + Printable.quoted(result.sample().id()) + "."));
  }

  static Found byLine(Tape tape, Experiment experiment, long line) {
    Result result =
        search(tape, experiment, event -> event.line() == line, event -> event.line() < line);
    if (result.first() != null) {
      return new Found(result.first(), result.matches());
    }
    throw new BadInputException(
        "No event%s starts on line %d. It may be a header, a rejected record or past the end.%s"
            .formatted(
                bySnapshot(experiment),
                line,
                result.sample() == null
                    ? ""
                    : " The nearest before it is line " + result.sample().line() + "."));
  }

  /**
   * Also keeps, to suggest, the event on the greatest line among those that {@code near} allows.
   */
  private static Result search(
      Tape tape, Experiment experiment, Predicate<Event> wanted, Predicate<Event> near) {
    return Survey.play(
            tape,
            Tape.Ids.KEEP,
            experiment,
            survey -> {
              Event first = null;
              Event sample = null;
              long matches = 0;
              for (Event event = survey.next(); event != null; event = survey.next()) {
                if (wanted.test(event) && matches++ == 0) {
                  first = event;
                }
                if (near.test(event) && (sample == null || event.line() > sample.line())) {
                  sample = event;
                }
              }
              return new Result(first, matches, sample, survey.layout().has(Role.ID));
            })
        .value();
  }

  private static String bySnapshot(Experiment experiment) {
    return experiment.atMillis() == Instants.NONE
        ? ""
        : " that had arrived by " + Instants.iso(experiment.atMillis());
  }
}
