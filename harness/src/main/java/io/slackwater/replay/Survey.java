package io.slackwater.replay;

import io.slackwater.event.Event;
import io.slackwater.tape.Layout;
import io.slackwater.tape.Provenance;
import io.slackwater.tape.Reading;
import io.slackwater.tape.Tape;
import io.slackwater.time.Instants;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A reading that stops at the snapshot, keeps the arrival clock, and sums up the tape on the way.
 */
public final class Survey {
  private static final int EVENTS_BETWEEN_MEMORY_CHECKS = 1 << 13;

  private final Reading reading;
  private final long atMillis;
  private final FeedSummaries feeds;
  private final Map<String, LastWord> partitions = new HashMap<>();

  private long events;
  private long eventsPlayed;
  private long outOfOrder;
  private long mostAheadMillis;
  private long leastMillis = Long.MAX_VALUE;
  private long greatestMillis = Instants.NONE;
  private long firstArrivalMillis = Instants.NONE;
  private long arrivalClockMillis = Instants.NONE;

  private Survey(Reading reading, Experiment experiment) {
    this.reading = reading;
    this.atMillis = experiment.atMillis() == Instants.NONE ? Long.MAX_VALUE : experiment.atMillis();
    this.feeds = new FeedSummaries(experiment.freshness());
  }

  /** Plays the tape through {@code pass}, which may run more than once; see {@link Tape#play}. */
  public static <R> Surveyed<R> play(
      Tape tape, Tape.Ids ids, Experiment experiment, Function<Survey, R> pass) {
    record Done<R>(Survey survey, R value) {}
    Done<R> done =
        tape.play(
            ids,
            reading -> {
              experiment.requireFields(reading.layout());
              var survey = new Survey(reading, experiment);
              return new Done<>(survey, pass.apply(survey));
            });
    return new Surveyed<>(done.survey().summary(tape.provenance()), done.value());
  }

  public Layout layout() {
    return reading.layout();
  }

  /** The next event up to the snapshot, or null. */
  public @Nullable Event next() {
    for (Event event = reading.next(); event != null; event = reading.next()) {
      count(event);
      if (arrivalClockMillis <= atMillis) {
        LastWord word = partitions.computeIfAbsent(event.partition(), name -> new LastWord());
        word.greatestMillis = Math.max(word.greatestMillis, event.eventTimeMillis());
        word.lastMillis = event.eventTimeMillis();
        word.events++;
        word.eventsPlayed = ++eventsPlayed;
        return event;
      }
    }
    return null;
  }

  /** How many events {@link #next} has given. */
  public long eventsPlayed() {
    return eventsPlayed;
  }

  /** The greatest arrival time so far; {@link Instants#NONE} on a tape with none. */
  public long arrivalClockMillis() {
    return arrivalClockMillis;
  }

  private void count(Event event) {
    long millis = event.eventTimeMillis();
    outOfOrder += millis < greatestMillis ? 1 : 0;
    leastMillis = Math.min(leastMillis, millis);
    greatestMillis = Math.max(greatestMillis, millis);
    arrivalClockMillis = Math.max(arrivalClockMillis, event.arrivalTimeMillis());
    if (event.arrivalTimeMillis() != Instants.NONE) {
      mostAheadMillis = Math.max(mostAheadMillis, millis - event.arrivalTimeMillis());
    }
    if (events++ == 0) {
      firstArrivalMillis = arrivalClockMillis;
    }
    feeds.observe(event);
    if (events % EVENTS_BETWEEN_MEMORY_CHECKS == 0) {
      HeapGuard.require(events);
    }
  }

  private TapeSummary summary(Provenance provenance) {
    List<TapeSummary.Partition> spoken =
        new TreeMap<>(partitions)
            .entrySet().stream()
                .map(
                    each ->
                        new TapeSummary.Partition(
                            each.getKey(),
                            each.getValue().events,
                            each.getValue().greatestMillis,
                            each.getValue().lastMillis,
                            eventsPlayed - each.getValue().eventsPlayed))
                .toList();
    return new TapeSummary(
        provenance.files(),
        provenance.format(),
        provenance.fingerprint(),
        events,
        provenance.rejected(),
        outOfOrder,
        Instant.ofEpochMilli(leastMillis),
        Instant.ofEpochMilli(greatestMillis),
        Instants.orNull(firstArrivalMillis),
        Instants.orNull(arrivalClockMillis),
        Instants.orNull(atMillis == Long.MAX_VALUE ? arrivalClockMillis : atMillis),
        feeds.summary(),
        spoken,
        mostAheadMillis,
        layout());
  }

  private static final class LastWord {
    long greatestMillis = Instants.NONE;
    long lastMillis;
    long events;
    long eventsPlayed;
  }
}
