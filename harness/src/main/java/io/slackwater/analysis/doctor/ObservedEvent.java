package io.slackwater.analysis.doctor;

import io.slackwater.event.Event;
import io.slackwater.replay.Trace;

/**
 * An event as the checks see it.
 *
 * @param clockMillis the arrival clock; without a sound one, the greatest believable event time
 * @param delayMillis from its event time to its arrival, or an estimate; negative if it is ahead
 */
record ObservedEvent(Trace.Step step, long clockMillis, long delayMillis) {
  Event event() {
    return step.event();
  }

  /** Its earliest window, where it fared worst. */
  Trace.Placement worst() {
    return step.placements().get(0);
  }

  /** Whether a window's result lacks it for good. */
  boolean lost() {
    return worst().fate() == Trace.Fate.LATE && !worst().backfilled();
  }
}
