package io.slackwater.replay;

import io.slackwater.event.Event;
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
   * @param lane its partition where the rules window each apart; else empty
   * @param nowMillis the arrival clock; {@link Instants#NONE} on a tape with no arrival times
   * @param watermark the one that it met; null if there was none yet
   * @param mover the event that had moved the watermark there
   * @param placements earliest window first
   */
  record Step(
      Event event,
      String lane,
      long nowMillis,
      @Nullable Instant watermark,
      @Nullable Event mover,
      List<Placement> placements) {}

  /**
   * An event's fate in one window. For sessions, the window is the session that it ended up in, and
   * the needed lag is one that is sure to be enough: a merge can let it in with less.
   */
  record Placement(
      long startMillis, long endMillis, long neededLagMillis, Fate fate, boolean backfilled) {}

  /**
   * A move of the watermark.
   *
   * @param closedThroughMillis each window of the lane that ends at or before this is now closed
   * @param mover the event whose time the frontier now stands at; null if the snapshot moved it
   */
  record Rise(
      String lane,
      long nowMillis,
      Instant watermark,
      long closedThroughMillis,
      @Nullable Event mover) {}

  /**
   * How things stand at the snapshot.
   *
   * @param holder the partition that the watermark waits for, if there is one
   */
  record End(@Nullable Instant watermark, @Nullable String holder) {}
}
