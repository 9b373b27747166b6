package io.slackwater.analysis.doctor;

import io.slackwater.engine.Run;
import io.slackwater.event.Event;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.ListTape;
import io.slackwater.scenario.generate.TapeSpec;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.time.Instants;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/** Generated tapes for the doctor, and ways to spoil them. */
record Streams(List<Event> events) {

  /** From the generator's settings, written as {@code events=100 rate=5}. */
  static Streams generated(String settings) {
    Settings all = Settings.EMPTY;
    for (String pair : settings.split(" ", -1)) {
      String[] parts = pair.split("=", 2);
      all = all.with(new Key(parts[0], "X", ""), parts[1]);
    }
    var events = new ArrayList<Event>();
    TapeSpec.from(all).iterator().forEachRemaining(events::add);
    return new Streams(events);
  }

  Streams retimed(Predicate<Event> which, LongUnaryOperator eventTime) {
    return changed(
        event ->
            which.test(event)
                ? with(
                    event,
                    eventTime.applyAsLong(event.eventTimeMillis()),
                    event.arrivalTimeMillis())
                : event);
  }

  /** With other arrival times, and in their order. */
  Streams arriving(ToLongFunction<Event> arrival) {
    return new Streams(
        events.stream()
            .map(event -> with(event, event.eventTimeMillis(), arrival.applyAsLong(event)))
            .sorted(Comparator.comparingLong(Event::arrivalTimeMillis))
            .toList());
  }

  /** The same delays, but counted forward from evenly drawn event times. */
  Streams cutByEventTime() {
    return changed(
            event ->
                with(
                    event,
                    event.arrivalTimeMillis(),
                    2 * event.arrivalTimeMillis() - event.eventTimeMillis()))
        .arriving(Event::arrivalTimeMillis);
  }

  Streams withoutArrivals() {
    return arriving(event -> Instants.NONE);
  }

  Streams delayed(Predicate<Event> which, long delayMillis) {
    return changed(
        event ->
            which.test(event)
                ? with(event, event.arrivalTimeMillis() - delayMillis, event.arrivalTimeMillis())
                : event);
  }

  Streams renamed(Function<Event, String> id) {
    return changed(event -> labelled(event, event.source(), id.apply(event)));
  }

  Streams sentBy(Function<Event, String> source) {
    return changed(event -> labelled(event, source.apply(event), event.id()));
  }

  Diagnosis examined(Experiment experiment) {
    return Run.examine(new ListTape(events), experiment);
  }

  private Streams changed(UnaryOperator<Event> change) {
    return new Streams(events.stream().map(change).toList());
  }

  private static Event with(Event event, long eventTime, long arrival) {
    return new Event(
        eventTime,
        arrival,
        Instants.NONE,
        event.key(),
        event.partition(),
        event.source(),
        event.id(),
        event.value(),
        false,
        event.position(),
        0);
  }

  private static Event labelled(Event event, String source, String id) {
    return new Event(
        event.eventTimeMillis(),
        event.arrivalTimeMillis(),
        Instants.NONE,
        event.key(),
        event.partition(),
        source,
        id,
        event.value(),
        false,
        event.position(),
        0);
  }
}
