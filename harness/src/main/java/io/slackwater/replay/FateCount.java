package io.slackwater.replay;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Adds up the fates in a trace. It holds one number for each open window. */
public final class FateCount implements Trace {
  private final Map<String, NavigableMap<Long, Long>> pendingByLaneAndEnd = new HashMap<>();
  private long accepted;
  private long corrected;
  private long late;
  private long backfilled;
  private long partlyLate;

  @Override
  public void met(Step step) {
    long lateBefore = late;
    for (Placement placement : step.placements()) {
      switch (placement.fate()) {
        case ACCEPTED -> {
          accepted++;
          pendingIn(step.lane()).merge(placement.endMillis(), 1L, Long::sum);
        }
        case CORRECTED -> corrected++;
        case LATE -> late++;
      }
      backfilled += placement.backfilled() ? 1 : 0;
    }
    partlyLate += late > lateBefore && late - lateBefore < step.placements().size() ? 1 : 0;
  }

  @Override
  public void rose(Rise rise) {
    NavigableMap<Long, Long> pending = pendingIn(rise.lane());
    while (!pending.isEmpty() && pending.firstKey() <= rise.closedThroughMillis()) {
      pending.pollFirstEntry();
    }
  }

  public Fates totals() {
    long pending =
        pendingByLaneAndEnd.values().stream()
            .flatMap(lane -> lane.values().stream())
            .mapToLong(Long::longValue)
            .sum();
    return Fates.of(accepted, corrected, late, pending, backfilled, partlyLate);
  }

  private NavigableMap<Long, Long> pendingIn(String lane) {
    return pendingByLaneAndEnd.computeIfAbsent(lane, unused -> new TreeMap<>());
  }
}
