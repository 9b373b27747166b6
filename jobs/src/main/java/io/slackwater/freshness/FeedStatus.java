package io.slackwater.freshness;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A feed's age against its cadence. What is not known is null.
 *
 * @param watermark its greatest event time
 * @param cadenceStated whether the interval was stated, and not taken from history
 */
public record FeedStatus(
    String name,
    @Nullable Instant watermark,
    @Nullable Long ageMs,
    @Nullable Long expectedIntervalMs,
    @Nullable Long medianGapMs,
    boolean cadenceStated,
    Status status,
    boolean alarm) {
  /** The verdict. */
  public enum Status {
    FRESH,
    STALE,
    UNKNOWN
  }
}
