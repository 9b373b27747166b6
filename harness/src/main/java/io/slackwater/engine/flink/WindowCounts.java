package io.slackwater.engine.flink;

import io.slackwater.ledger.Revision;
import io.slackwater.replay.Fates;
import io.slackwater.replay.WindowOutcome;
import io.slackwater.replay.WindowStatus;
import io.slackwater.time.Instants;
import io.slackwater.window.Totals;
import java.time.Instant;
import java.util.stream.Stream;

/** What the ledger emitted for one window, summed over keys. Public and mutable for Flink. */
public final class WindowCounts {
  private static final int MOST_KEYS_NAMED = 3;

  public long startMillis;
  public long endMillis;
  public long accepted;
  public long corrected;
  public long backfilled;
  public long late;
  public long partlyLate;
  public long published;

  /** The Flink watermark that closed it: MAX_VALUE if it is open, MIN_VALUE if none did. */
  public long closedByMillis = Long.MIN_VALUE;

  public long closedAtMillis = Instants.NONE;
  public String[] sessionKeys = {};

  /** Adds a revision's figures, or with a sign of −1 takes them away. */
  void add(Revision<Totals> revision, int sign) {
    accepted += sign * revision.accepted();
    corrected += sign * revision.corrected();
    backfilled += sign * revision.backfilled();
    published += sign * revision.aggregate().count();
  }

  Fates fates() {
    return Fates.of(accepted, corrected, late, isOpen() ? accepted : 0, backfilled, partlyLate);
  }

  WindowOutcome outcome() {
    return new WindowOutcome(
        Instant.ofEpochMilli(startMillis),
        Instant.ofEpochMilli(endMillis),
        fates().received(),
        accepted,
        corrected,
        late,
        isOpen() ? null : Long.valueOf(published),
        WindowStatus.of(isOpen(), corrected + backfilled),
        closedAtMillis == Instants.NONE ? null : Long.valueOf(closedAtMillis - endMillis),
        Stream.of(sessionKeys).sorted().limit(MOST_KEYS_NAMED).toList());
  }

  private boolean isOpen() {
    return closedByMillis == Long.MAX_VALUE;
  }
}
