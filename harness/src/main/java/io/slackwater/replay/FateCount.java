package io.slackwater.replay;

import it.unimi.dsi.fastutil.longs.Long2LongAVLTreeMap;
import java.util.HashMap;
import java.util.Map;

/** Adds up the fates in a trace. It holds one number for each open window. */
public final class FateCount implements Trace {
  private final Map<String, Long2LongAVLTreeMap> pendingByTaskAndEnd = new HashMap<>();
  private long accepted;
  private long corrected;
  private long late;
  private long backfilled;
  private long partlyLate;

  @Override
  public void met(Step step) {
    for (Placement placement : step.placements()) {
      switch (placement.fate()) {
        case ACCEPTED -> {
          accepted++;
          pendingIn(step.task()).addTo(placement.endMillis(), 1);
        }
        case CORRECTED -> corrected++;
        case LATE -> late++;
      }
      backfilled += placement.backfilled() ? 1 : 0;
    }
    partlyLate += step.isPartlyLate() ? 1 : 0;
  }

  @Override
  public void rose(Rise rise) {
    Long2LongAVLTreeMap pending = pendingIn(rise.task());
    while (!pending.isEmpty() && pending.firstLongKey() <= rise.closedThroughMillis()) {
      pending.remove(pending.firstLongKey());
    }
  }

  public Fates totals() {
    long pending =
        pendingByTaskAndEnd.values().stream()
            .flatMapToLong(task -> task.values().longStream())
            .sum();
    return Fates.of(accepted, corrected, late, pending, backfilled, partlyLate);
  }

  private Long2LongAVLTreeMap pendingIn(String task) {
    return pendingByTaskAndEnd.computeIfAbsent(task, unused -> new Long2LongAVLTreeMap());
  }
}
