package io.slackwater.replay;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * How many events met each fate. With sliding windows these count pairs of event and window.
 *
 * @param pending the accepted events whose window is still open
 * @param backfilled the late events that were folded into their window
 * @param partlyLate events that some of their windows took and others refused
 */
public record Fates(
    long received,
    long accepted,
    long corrected,
    long late,
    long pending,
    long backfilled,
    long partlyLate) {
  public static final Fates NONE = of(0, 0, 0, 0, 0, 0);

  /** How often a result was published again. */
  public long revisions() {
    return corrected + backfilled;
  }

  public static Fates of(
      long accepted, long corrected, long late, long pending, long backfilled, long partlyLate) {
    return new Fates(
        accepted + corrected + late, accepted, corrected, late, pending, backfilled, partlyLate);
  }

  /** Late, and not backfilled. */
  @JsonProperty
  public long lost() {
    return late - backfilled;
  }

  public Fates plus(Fates other) {
    return of(
        accepted + other.accepted,
        corrected + other.corrected,
        late + other.late,
        pending + other.pending,
        backfilled + other.backfilled,
        partlyLate + other.partlyLate);
  }
}
