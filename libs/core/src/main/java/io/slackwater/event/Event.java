package io.slackwater.event;

import java.math.BigDecimal;

/**
 * One readable record. A text field that the record lacks is empty, and a missing value is zero.
 *
 * @param retraction whether it takes back an earlier event
 * @param position its place in the replay, from 0; in production, its offset
 * @param line where it starts in its file, from 1; 0 if it came from no file
 */
public record Event(
    long eventTimeMillis,
    long arrivalTimeMillis,
    long recordedWatermarkMillis,
    String key,
    String partition,
    String source,
    String id,
    BigDecimal value,
    boolean retraction,
    long position,
    long line)
    implements Timed {
  /** Who sent it: the source, else the partition. */
  public String feed() {
    return source.isEmpty() ? partition : source;
  }

  /** What it adds to its window's count. */
  public int weight() {
    return retraction ? -1 : 1;
  }

  @Override
  public boolean reachesWindows() {
    return !Filtered.is(this);
  }

  public Event withArrival(long millis) {
    return new Event(
        eventTimeMillis,
        millis,
        recordedWatermarkMillis,
        key,
        partition,
        source,
        id,
        value,
        retraction,
        position,
        line);
  }

  public Event withRecordedWatermark(long millis) {
    return new Event(
        eventTimeMillis,
        arrivalTimeMillis,
        millis,
        key,
        partition,
        source,
        id,
        value,
        retraction,
        position,
        line);
  }
}
