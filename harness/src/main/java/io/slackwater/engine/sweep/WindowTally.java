package io.slackwater.engine.sweep;

import io.slackwater.replay.WindowOutcome;
import io.slackwater.replay.WindowStatus;
import io.slackwater.time.Instants;
import it.unimi.dsi.fastutil.ints.Int2ObjectAVLTreeMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectSortedMap;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One window's events, by bucket of needed lag. */
final class WindowTally {
  final long startMillis;
  final long endMillis;

  long received;

  /** The index of the least lag under which it was open at its first event. */
  int firstLag;

  /** The index of the least lag under which it is still open. */
  int nextLag;

  /** The arrival clock when each lag closed it, from {@link #firstLag} on. */
  long[] closedAtMillis = {};

  private long weight;

  /** Most windows have only bucket 0, so the others are kept sparsely. */
  private @Nullable Int2ObjectSortedMap<Share> stragglers;

  private static final class Share {
    long events;
    long weight;
  }

  WindowTally(long startMillis, long endMillis) {
    this.startMillis = startMillis;
    this.endMillis = endMillis;
  }

  void add(int bucket, int eventWeight) {
    received++;
    weight += eventWeight;
    if (bucket > 0) {
      if (stragglers == null) {
        stragglers = new Int2ObjectAVLTreeMap<>();
      }
      Share share = stragglers.computeIfAbsent(bucket, unused -> new Share());
      share.events++;
      share.weight += eventWeight;
    }
  }

  WindowOutcome outcome(Thresholds.Bounds bounds, int lag) {
    long corrected = 0;
    long late = 0;
    long backfilled = 0;
    long published = weight;
    if (stragglers != null) {
      for (var entry : stragglers.tailMap(bounds.accepted() + 1).int2ObjectEntrySet()) {
        Share share = entry.getValue();
        if (entry.getIntKey() <= bounds.corrected()) {
          corrected += share.events;
        } else if (entry.getIntKey() <= bounds.backfilled()) {
          late += share.events;
          backfilled += share.events;
        } else {
          late += share.events;
          published -= share.weight;
        }
      }
    }
    boolean open = lag >= nextLag;
    long closedAt = open || lag < firstLag ? Instants.NONE : closedAtMillis[lag - firstLag];
    return new WindowOutcome(
        Instant.ofEpochMilli(startMillis),
        Instant.ofEpochMilli(endMillis),
        received,
        received - corrected - late,
        corrected,
        late,
        open ? null : Long.valueOf(published),
        WindowStatus.of(open, corrected + backfilled),
        closedAt == Instants.NONE ? null : Long.valueOf(closedAt - endMillis),
        List.of());
  }
}
