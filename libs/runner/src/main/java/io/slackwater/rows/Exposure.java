package io.slackwater.rows;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which reading a backlog can make one stream lose records.
 *
 * @param table empty for a plain tape
 * @param afterSource whether its partitions share a watermark that is assigned after the source
 * @param turn an idle timeout that a partition outlasts while it waits its turn; zero if none has
 *     to wait
 * @param idlesSooner whether it has a shorter one
 * @param exceedsAFetch whether some partition holds more than one fetch, as those of a real backlog
 *     do
 */
public record Exposure(
    String table, boolean afterSource, Duration turn, boolean idlesSooner, boolean exceedsAFetch) {
  public boolean isExposed() {
    return afterSource || idlesSooner;
  }

  /** The one to give it; null if it needs no other. */
  public @Nullable Duration safeIdleTimeout() {
    return idlesSooner ? turn : null;
  }

  /** What ends it. */
  public Trial.Change remedy() {
    return new Trial.Change(null, safeIdleTimeout(), false, afterSource);
  }
}
