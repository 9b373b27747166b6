package io.slackwater.analysis.freshness;

import io.slackwater.event.Event;
import io.slackwater.freshness.FreshnessRule;
import io.slackwater.time.Instants;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that could make old data look new. They raise no alarm.
 *
 * @param delayed so long in coming that they were stale on arrival
 * @param restamped ids that came again with a newer event time
 * @param future stamped ahead of their arrival, and so left out
 * @param complete false if the tape has so many ids that repeats far apart may have been missed
 */
public record RowAudit(Listing delayed, Listing restamped, Listing future, boolean complete) {
  /** How many rows there were, and the first few. */
  public record Listing(long count, List<Entry> rows) {}

  /**
   * A row.
   *
   * @param gapMs its delay, how much newer it claims to be, or how far ahead it is
   */
  public record Entry(
      String feed,
      @Nullable String id,
      long line,
      Instant eventTime,
      @Nullable Instant arrivalTime,
      long gapMs) {}

  /** Collects a listing. */
  static final class Lister {
    private static final int MOST_ROWS = 100;

    private final List<Entry> rows = new ArrayList<>();
    private long count;

    void add(Event event, long gapMillis) {
      if (count++ < MOST_ROWS) {
        rows.add(
            new Entry(
                FreshnessRule.feedOf(event),
                event.id().isEmpty() ? null : event.id(),
                event.line(),
                Instant.ofEpochMilli(event.eventTimeMillis()),
                Instants.orNull(event.arrivalTimeMillis()),
                gapMillis));
      }
    }

    Listing listing() {
      return new Listing(count, List.copyOf(rows));
    }
  }
}
