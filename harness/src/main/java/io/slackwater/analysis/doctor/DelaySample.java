package io.slackwater.analysis.doctor;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.SplittableRandom;

/** An even sample of delays, in fixed memory. The same delays give the same sample. */
final class DelaySample {
  private final int capacity;
  private final LongArrayList kept = new LongArrayList(0);
  private final SplittableRandom random = new SplittableRandom(1);
  private long seen;

  DelaySample(int capacity) {
    this.capacity = capacity;
  }

  void add(long millis) {
    long slot = seen++ < capacity ? kept.size() : random.nextLong(seen);
    if (kept.size() < capacity) {
      kept.add(millis);
    } else if (slot < capacity) {
      kept.set((int) slot, millis);
    }
  }

  Delays delays() {
    return new Delays(kept.longStream());
  }
}
