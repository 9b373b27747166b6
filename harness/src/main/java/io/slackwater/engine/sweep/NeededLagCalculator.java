package io.slackwater.engine.sweep;

import io.slackwater.event.Event;
import io.slackwater.event.Filtered;
import io.slackwater.message.BadInputException;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.time.Instants;
import java.util.List;

/** One frontier and the windows that it closes. It gives each event and window their needed lag. */
final class NeededLagCalculator<S extends NeededLagCalculator.Sink> {
  /** Takes what the calculator works out. */
  interface Sink {
    /** An event met one of its windows. An event's windows come earliest first. */
    void met(Event event, long startMillis, long endMillis, long neededLagMillis);

    /** The event has met all its windows, at this frontier. */
    void placed(Event event, Frontier frontier, long nowMillis);

    /**
     * The frontier rose.
     *
     * @param reachMillis a window is now closed under each lag with end + lag ≤ reach
     */
    void rose(Frontier frontier, long reachMillis, long nowMillis);
  }

  private final Grid grid;
  private final Frontier frontier;
  private final long earliestStartMillis;
  private final S sink;
  private long reachMillis = Instants.NONE;

  NeededLagCalculator(Experiment experiment, Policy policy, List<String> partitions, S sink) {
    this.grid = Grid.of(experiment.windows());
    this.earliestStartMillis = experiment.rules().earliestStartMillis();
    this.sink = sink;
    int trailMillis = experiment.rules().trailMillis(policy.clock());
    this.frontier =
        Frontier.of(
            policy,
            partitions,
            (risen, nowMillis) -> {
              reachMillis = risen.millis() - trailMillis + 1;
              sink.rose(risen, reachMillis, nowMillis);
            });
  }

  S sink() {
    return sink;
  }

  Frontier frontier() {
    return frontier;
  }

  void feed(Event event, long nowMillis) {
    if (Filtered.is(event)) {
      frontier.before(event, nowMillis);
      frontier.after(event, nowMillis);
      return;
    }
    long millis = event.eventTimeMillis();
    if (millis < earliestStartMillis) {
      throw new BadInputException(
          "Line %d: %s is before 1970, and these rules have no such time. Use --rules flink."
              .formatted(event.line(), Instants.iso(millis)));
    }
    frontier.before(event, nowMillis);
    for (long start = grid.firstStart(millis); start <= millis; start = grid.nextStart(start)) {
      if (start >= earliestStartMillis) {
        long end = grid.end(start);
        sink.met(event, start, end, reachMillis < end ? 0 : reachMillis - end + 1);
      }
    }
    sink.placed(event, frontier, nowMillis);
    frontier.after(event, nowMillis);
  }
}
