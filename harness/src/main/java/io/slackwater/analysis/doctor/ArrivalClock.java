package io.slackwater.analysis.doctor;

import io.slackwater.event.Role;
import io.slackwater.replay.TapeSummary;
import java.util.Objects;

/** Whether a tape's arrival times say when its events came. */
enum ArrivalClock {
  SOUND,
  /** The tape has no such field. */
  MISSING,
  /** They repeat the event times. */
  COPIED,
  /** They are all one, as when a whole file is stamped on loading. */
  FROZEN;

  private static final int FEWEST_EVENTS = 3;

  static ArrivalClock of(TapeSummary tape, long events, long withNoDelay) {
    if (!tape.layout().has(Role.ARRIVAL_TIME)) {
      return MISSING;
    }
    if (events >= FEWEST_EVENTS && withNoDelay >= 0.999 * events) {
      return COPIED;
    }
    boolean frozen =
        events >= FEWEST_EVENTS
            && Objects.equals(tape.firstArrival(), tape.lastArrival())
            && tape.firstEventTime().plusSeconds(10).isBefore(tape.lastEventTime());
    return frozen ? FROZEN : SOUND;
  }
}
