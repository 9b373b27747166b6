package io.slackwater.event;

import io.slackwater.time.Instants;

/** A record's three times, in epoch milliseconds. */
public interface Timed {
  long eventTimeMillis();

  /** {@link Instants#NONE} if it is not known. */
  long arrivalTimeMillis();

  /** The Flink watermark stored on the record; {@link Instants#NONE} if there is none yet. */
  long recordedWatermarkMillis();

  /** False for a record that a filter takes out after it has moved the watermark. */
  default boolean reachesWindows() {
    return true;
  }
}
