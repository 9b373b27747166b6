package io.slackwater.replay;

import io.slackwater.event.Event;
import io.slackwater.time.Instants;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows one policy event by event. Each call comes in the order in which it happened. */
public interface Trace {
  /** An event met its windows. */
  void met(Step step);

  /** The watermark rose. */
  default void rose(Rise rise) {}

  /** What became of an event in one window. */
  enum Fate {
    ACCEPTED,
    CORRECTED,
    LATE
  }

  /**
   * One event's meeting with its windows.
   *
   * @param task its partition, where each has windows of its own as in Kafka Streams; else empty
   * @param nowMillis the arrival clock; {@link Instants#NONE} on a tape with no arrival times
   * @param frontierMillis how far time had got; {@link Instants#NONE} if there was no watermark yet
   * @param lagMillis how far behind that the watermark was
   * @param mover the event that had moved the watermark there
   * @param placements earliest window first
   */
  record Step(
      Event event,
      String task,
      long nowMillis,
      long frontierMillis,
      long lagMillis,
      @Nullable Event mover,
      List<Placement> placements) {
    /** The one that the event met; null if there was none yet. */
    public @Nullable Instant watermark() {
      return frontierMillis == Instants.NONE
          ? null
          : Instant.ofEpochMilli(frontierMillis - lagMillis);
    }

    /** Whether some of its windows took it and others refused it. */
    public boolean isPartlyLate() {
      return placements.size() > 1
          && placements.get(0).fate() == Fate.LATE
          && placements.get(placements.size() - 1).fate() != Fate.LATE;
    }

    /** The same meeting, with one window alone. */
    public Step only(Placement placement) {
      return new Step(event, task, nowMillis, frontierMillis, lagMillis, mover, List.of(placement));
    }
  }

  /**
   * An event's fate in one window. For sessions, the window is the session that it ended up in, and
   * the needed lag is one that is sure to be enough: a merge can let it in with less.
   */
  record Placement(
      long startMillis, long endMillis, long neededLagMillis, Fate fate, boolean backfilled) {
    /** Whether it changes the result of a window that has closed. */
    public boolean revises() {
      return fate == Fate.CORRECTED || backfilled;
    }
  }

  /**
   * A move of the watermark.
   *
   * @param closedThroughMillis each window of the task that ends at or before this is now closed
   * @param mover the event whose time the frontier now stands at; null if the snapshot moved it
   */
  record Rise(
      String task,
      long nowMillis,
      Instant watermark,
      long closedThroughMillis,
      @Nullable Event mover) {}

  /**
   * How things stand at the snapshot.
   *
   * @param lagMillis the mean, if the lag tunes itself
   * @param holder the partition that the watermark waits for, if there is one
   */
  record End(long lagMillis, @Nullable Instant watermark, @Nullable String holder) {}
}
