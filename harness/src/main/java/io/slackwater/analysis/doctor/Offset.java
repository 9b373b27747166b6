package io.slackwater.analysis.doctor;

import io.slackwater.time.Durations;

/**
 * A feed's steady distance from the true time.
 *
 * @param behindMillis negative if its clock is ahead
 * @param zone whether that is the distance between two time zones
 * @param delays those of its events while the offset held
 */
record Offset(String feed, long behindMillis, boolean zone, Delays delays) {
  /** Whether an event with this delay has the offset, and not some other trouble. */
  boolean accountsFor(long delayMillis) {
    return Math.abs(delayMillis - delays.median())
        <= Math.abs(behindMillis) / 2 + 2 * delays.spread();
  }

  /** {@code 40s behind}. */
  String inWords() {
    long size = Math.abs(behindMillis);
    // It would round down, and this rounds to the nearest 100 ms, or from 10 s to the second.
    return Durations.roughly(size < 10_000 ? size + 50 : size + 500 - (size + 500) % 1_000)
        + (behindMillis < 0 ? " ahead" : " behind");
  }
}
