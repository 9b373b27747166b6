package io.slackwater.window;

import io.slackwater.time.Instants;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * An event, with the Flink watermark that it met on reaching its windows.
 *
 * @param unlaggedMillis what that watermark would have been with no lag
 * @param closedThroughMillis windows that end by this are closed, whatever the watermark is
 * @param forgottenThroughMillis windows that end by this take no backfill
 */
public record Arrival<T>(
    T event,
    String key,
    long eventTimeMillis,
    long watermarkMillis,
    long unlaggedMillis,
    long closedThroughMillis,
    long forgottenThroughMillis) {
  public static <T> TypeInformation<Arrival<T>> type(TypeInformation<T> event) {
    return RecordTypes.of(Arrival.class, Map.of("event", event));
  }

  /** Whether it came at least {@code millis} of watermark after a window with this end closed. */
  public boolean cameAfter(long endMillis, long millis) {
    // As in WindowOperator.isWindowLate: equality already counts.
    return endMillis - 1 + millis <= watermarkMillis;
  }

  /** Whether a window with this end no longer takes it. */
  public boolean misses(long endMillis, long allowedLatenessMillis) {
    return endMillis <= closedThroughMillis || cameAfter(endMillis, allowedLatenessMillis);
  }

  /** Whether a window with this end, which it missed, can still have it folded in. */
  public boolean canBackfill(long endMillis, long revisableMillis) {
    return endMillis > forgottenThroughMillis && !cameAfter(endMillis, revisableMillis);
  }

  /** The least fixed lag under which a window with this end would still have been open. */
  public long neededLagMillis(long endMillis) {
    return unlaggedMillis == Long.MIN_VALUE ? 0 : Math.max(0, unlaggedMillis - endMillis + 2);
  }

  /** Ends a job in which Flink and the rule above disagree, since its counts would be wrong. */
  public IllegalStateException disagreement(String verdict) {
    return new IllegalStateException(
        "Flink %s an event of %s at watermark %d, against the rule that Slackwater counts by. Please report this."
            .formatted(verdict, Instants.iso(eventTimeMillis), watermarkMillis));
  }
}
