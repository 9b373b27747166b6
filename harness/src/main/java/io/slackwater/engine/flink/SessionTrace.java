package io.slackwater.engine.flink;

import static java.util.Objects.requireNonNull;

import io.slackwater.decode.EventDetail;
import io.slackwater.engine.sweep.Frontier;
import io.slackwater.event.Event;
import io.slackwater.event.Filtered;
import io.slackwater.ledger.Kind;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.LateEvent;
import io.slackwater.replay.Observer;
import io.slackwater.replay.OpenWindow;
import io.slackwater.replay.Playback;
import io.slackwater.replay.Publication;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.Trace;
import io.slackwater.replay.Tracer;
import io.slackwater.tape.Layout;
import io.slackwater.time.Instants;
import io.slackwater.window.Cause;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Retells a Flink replay of sessions event by event. */
final class SessionTrace implements Tracer {
  private final Experiment experiment;
  private final Policy policy;
  private final TapeDriver tape;
  private final Playback playback;
  private final Set<Long> latePositions;
  private final Set<Long> correctedPositions;

  /** For each key, the start of each session that was not swallowed, by its end. */
  private final Map<String, NavigableMap<Long, Long>> survivors = new HashMap<>();

  SessionTrace(TapeDriver tape, Experiment experiment, Playback playback) {
    this.tape = tape;
    this.playback = playback;
    this.experiment = experiment;
    this.policy = experiment.policy();
    this.latePositions =
        playback.late().stream().map(LateEvent::position).collect(Collectors.toSet());
    this.correctedPositions =
        playback.results().stream()
            .map(Publication::cause)
            .filter(Objects::nonNull)
            .map(Cause::position)
            .collect(Collectors.toSet());
    for (Publication result : playback.results()) {
      if (result.kind() == Kind.SUPERSEDED) {
        sessionsOf(result.key()).remove(result.end().toEpochMilli());
      } else {
        sessionsOf(result.key()).put(result.end().toEpochMilli(), result.start().toEpochMilli());
      }
    }
    for (OpenWindow open : playback.open()) {
      sessionsOf(open.key()).put(open.end().toEpochMilli(), open.start().toEpochMilli());
    }
  }

  @Override
  public Playback playback() {
    return playback;
  }

  @Override
  public <T extends Trace> CompletableFuture<Traced<T>> trace(Function<Layout, T> traces) {
    return tape.observe(EventDetail.ALL, layout -> retelling(layout, traces.apply(layout)));
  }

  private <T extends Trace> Observer<Traced<T>> retelling(Layout layout, T trace) {
    Duration lag = policy.lag();
    Frontier frontier =
        Frontier.of(
            experiment,
            policy,
            layout.partitions(),
            (risen, nowMillis) ->
                trace.rose(
                    new Trace.Rise(
                        "",
                        nowMillis,
                        requireNonNull(risen.watermark(lag)),
                        closedThrough(risen),
                        risen.mover())));
    var clock = new AtomicLong(Instants.NONE);
    return Observer.withFiltered(
        event -> {
          long nowMillis = clock.accumulateAndGet(event.arrivalTimeMillis(), Math::max);
          frontier.before(event, nowMillis);
          if (!Filtered.is(event)) {
            trace.met(
                new Trace.Step(
                    event,
                    "",
                    nowMillis,
                    frontier.millis(),
                    lag.toMillis(),
                    frontier.mover(),
                    List.of(place(event, closedThrough(frontier)))));
          }
          frontier.after(event, nowMillis);
        },
        () -> {
          if (experiment.atMillis() != Instants.NONE) {
            frontier.runTo(experiment.atMillis());
          }
          return new Traced<>(
              trace, new Trace.End(lag.toMillis(), frontier.watermark(lag), frontier.holder()));
        });
  }

  private long closedThrough(Frontier frontier) {
    return frontier.millis() == Instants.NONE
        ? Instants.NONE
        : frontier.millis() - policy.lag().toMillis() - policy.clock().trailMillis() + 1;
  }

  private Trace.Placement place(Event event, long closedThroughMillis) {
    long ownEnd = experiment.windows().firstEndOf(event.eventTimeMillis());
    boolean started = closedThroughMillis != Instants.NONE;
    long needed =
        started ? Math.max(0, closedThroughMillis + policy.lag().toMillis() - ownEnd + 1) : 0;
    if (latePositions.contains(event.position())) {
      return new Trace.Placement(event.eventTimeMillis(), ownEnd, needed, Trace.Fate.LATE, false);
    }
    // An expired session can span the event without having taken it.
    long leastEnd =
        started
            ? Math.max(ownEnd, closedThroughMillis - policy.allowedLateness().toMillis() + 1)
            : ownEnd;
    var session = requireNonNull(sessionsOf(event.key()).ceilingEntry(leastEnd));
    boolean corrected = correctedPositions.contains(event.position());
    return new Trace.Placement(
        session.getValue(),
        session.getKey(),
        corrected ? needed : Math.min(needed, policy.lag().toMillis()),
        corrected ? Trace.Fate.CORRECTED : Trace.Fate.ACCEPTED,
        false);
  }

  private NavigableMap<Long, Long> sessionsOf(String key) {
    return survivors.computeIfAbsent(key, unused -> new TreeMap<>());
  }
}
