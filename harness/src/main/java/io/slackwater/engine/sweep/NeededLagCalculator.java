package io.slackwater.engine.sweep;

import io.slackwater.event.Event;
import io.slackwater.event.Filtered;
import io.slackwater.message.BadInputException;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.MeanLag;
import io.slackwater.time.Instants;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One frontier and the windows that it closes. It gives each event and window their needed lag. */
final class NeededLagCalculator<S extends NeededLagCalculator.Sink> {
  /** Takes what the calculator works out. */
  interface Sink {
    /**
     * An event met one of its windows. An event's windows come earliest first.
     *
     * @param tunedMillis the lag that a policy has chosen by itself; else 0
     */
    void met(Event event, long startMillis, long endMillis, long neededLagMillis, long tunedMillis);

    /** The event has met all its windows, at this frontier. */
    void placed(Event event, Frontier frontier, long tunedMillis, long nowMillis);

    /**
     * The frontier rose.
     *
     * @param reachMillis a window is now closed under each lag with end + lag ≤ reach
     */
    void rose(Frontier frontier, long reachMillis, long nowMillis);
  }

  private final Grid grid;
  private final Frontier frontier;
  private final @Nullable Frontier untuned;
  private final MeanLag meanLag = new MeanLag();
  private final long earliestStartMillis;
  private final S sink;
  private long reachMillis = Instants.NONE;

  NeededLagCalculator(Experiment experiment, Policy policy, List<String> partitions, S sink) {
    this.grid = Grid.of(experiment.windows());
    this.earliestStartMillis = experiment.rules().earliestStartMillis();
    this.sink = sink;
    int trailMillis = experiment.rules().trailMillis(policy.clock());
    Frontier.Listener listener =
        (risen, nowMillis) -> {
          reachMillis = risen.millis() - trailMillis + 1;
          sink.rose(risen, reachMillis, nowMillis);
        };
    boolean tunes = policy.auto() != null;
    this.frontier =
        tunes
            ? Frontier.tuned(experiment, policy, partitions, listener)
            : Frontier.of(experiment, policy, partitions, listener);
    this.untuned =
        tunes ? Frontier.of(experiment, policy, partitions, (risen, nowMillis) -> {}) : null;
  }

  /** What a policy waits behind the calculator's frontier. */
  static Policy fixedPartOf(Policy policy) {
    return policy.auto() == null ? policy : policy.withLag(Duration.ZERO);
  }

  MeanLag meanLag() {
    return meanLag;
  }

  S sink() {
    return sink;
  }

  Frontier frontier() {
    return frontier;
  }

  void feed(Event event, long nowMillis) {
    frontier.before(event, nowMillis);
    if (untuned != null) {
      untuned.before(event, nowMillis);
    }
    if (!Filtered.is(event)) {
      place(event, nowMillis);
    }
    frontier.after(event, nowMillis);
    if (untuned != null) {
      untuned.after(event, nowMillis);
    }
  }

  private void place(Event event, long nowMillis) {
    long millis = event.eventTimeMillis();
    if (millis < earliestStartMillis) {
      throw new BadInputException(
          "Line %d: %s is before 1970, and these rules have no such time. Use --rules flink."
              .formatted(event.line(), Instants.iso(millis)));
    }
    long tunedMillis = 0;
    if (untuned != null) {
      tunedMillis = untuned.millis() - frontier.millis();
      meanLag.add(millis, untuned.millis(), frontier.millis());
    }
    long reach = reachMillis + tunedMillis;
    for (long start = grid.firstStart(millis); start <= millis; start = grid.nextStart(start)) {
      if (start >= earliestStartMillis) {
        long end = grid.end(start);
        sink.met(event, start, end, reach < end ? 0 : reach - end + 1, tunedMillis);
      }
    }
    sink.placed(event, frontier, tunedMillis, nowMillis);
  }
}
