package io.slackwater.replay;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.slackwater.event.Event;
import io.slackwater.time.Instants;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An event that a window refused. With sliding windows there is one for each window missed.
 *
 * @param id null if it has none
 * @param partly whether another of its windows took it
 */
public record LateEvent(
    @Nullable String id,
    long line,
    String key,
    Instant eventTime,
    @Nullable Instant arrivalTime,
    Instant start,
    Instant end,
    Instant watermark,
    long neededLagMs,
    boolean backfilled,
    boolean partly,
    @JsonIgnore long position) {
  public static LateEvent of(
      Event event,
      long startMillis,
      long endMillis,
      Instant watermark,
      long neededLagMillis,
      boolean backfilled,
      boolean partly) {
    return new LateEvent(
        event.id().isEmpty() ? null : event.id(),
        event.line(),
        event.key(),
        Instant.ofEpochMilli(event.eventTimeMillis()),
        Instants.orNull(event.arrivalTimeMillis()),
        Instant.ofEpochMilli(startMillis),
        Instant.ofEpochMilli(endMillis),
        watermark,
        neededLagMillis,
        backfilled,
        partly,
        event.position());
  }
}
