package io.slackwater.engine.sweep;

import io.slackwater.event.Event;
import io.slackwater.replay.ValueFates;
import io.slackwater.replay.ValueSum;
import java.math.BigDecimal;
import java.util.stream.Stream;

/** The values of the events in each bucket of needed lag. */
final class BucketValues {
  private final ValueSum[] sums;

  BucketValues(int buckets) {
    sums = Stream.generate(ValueSum::new).limit(buckets).toArray(ValueSum[]::new);
  }

  void add(Event event, int bucket) {
    sums[bucket].add(event);
  }

  /** Call it once, after the last event: each bucket then holds those before it too. */
  void accumulate() {
    for (int i = 1; i < sums.length; i++) {
      sums[i].add(sums[i - 1]);
    }
  }

  ValueFates fates(Thresholds.Bounds bounds) {
    ValueSum all = sums[sums.length - 1];
    BigDecimal taken = sums[bounds.corrected()].signed();
    ValueSum kept = sums[bounds.backfilled()];
    return ValueFates.of(
        all.signed(),
        taken.subtract(sums[bounds.accepted()].signed()),
        all.signed().subtract(taken),
        all.signed().subtract(kept.signed()),
        all.absolute(),
        all.absolute().subtract(kept.absolute()));
  }
}
