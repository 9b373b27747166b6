package io.slackwater.engine.sweep;

import io.slackwater.replay.WorstHit;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Counts stragglers by name and bucket, and from that finds each policy's worst hit. */
final class LateCounts {
  private final List<String> names = new ArrayList<>();
  private final Object2IntOpenHashMap<String> numbers = new Object2IntOpenHashMap<>();

  /** The key is the bucket in its high half, and the name's number in its low half. */
  private final Long2LongOpenHashMap counts = new Long2LongOpenHashMap();

  void add(String name, int bucket) {

    int number = numbers.getOrDefault(name, -1);
    if (number < 0) {
      number = names.size();
      names.add(name);
      numbers.put(name, number);
    }
    counts.addTo((long) bucket << Integer.SIZE | number, 1);
  }

  /** For each bucket that holds events: the worst hit, counting that bucket and all above it. */
  NavigableMap<Integer, List<WorstHit.Loss>> worstFromEachBucket() {
    long[] cells = counts.keySet().toLongArray();
    Arrays.sort(cells);
    long[] late = new long[names.size()];
    var worstFrom = new TreeMap<Integer, List<WorstHit.Loss>>();
    // Counts only grow on the way down, so a name that did not change cannot enter the list.
    var contenders = new HashSet<Integer>();
    for (int i = cells.length - 1; i >= 0; i--) {
      int bucket = (int) (cells[i] >> Integer.SIZE);
      late[(int) cells[i]] += counts.get(cells[i]);
      contenders.add((int) cells[i]);
      if (i == 0 || cells[i - 1] >> Integer.SIZE != bucket || contenders.size() > 1_000) {
        List<WorstHit.Loss> worst =
            WorstHit.worstOf(
                contenders.stream()
                    .map(number -> new WorstHit.Loss(names.get(number), late[number])));
        worstFrom.put(bucket, worst);
        contenders.clear();
        worst.forEach(loss -> contenders.add(numbers.getInt(loss.name())));
      }
    }
    return worstFrom;
  }
}
