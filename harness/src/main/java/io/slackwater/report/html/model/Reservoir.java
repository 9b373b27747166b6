package io.slackwater.report.html.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** An even sample of a stream of unknown length. It is seeded, so a page is the same each time. */
final class Reservoir<T> {
  private final SplittableRandom random = new SplittableRandom(1);
  private final List<T> kept = new ArrayList<>();
  private final int capacity;
  private long offered;

  Reservoir(int capacity) {
    this.capacity = capacity;
  }

  /** Returns whether it is kept, for now. */
  boolean offer(T item) {
    offered++;
    if (kept.size() < capacity) {
      return kept.add(item);
    }
    long slot = random.nextLong(offered);
    if (slot < capacity) {
      kept.set((int) slot, item);
    }
    return slot < capacity;
  }

  long offered() {
    return offered;
  }

  /** An even sample of at most this many, in no particular order. */
  List<T> sample(long most) {
    var shuffled = new ArrayList<>(kept);
    Collections.shuffle(shuffled, new Random(1));
    return shuffled.subList(0, (int) Math.min(most, shuffled.size()));
  }

  List<T> kept() {
    return List.copyOf(kept);
  }
}
