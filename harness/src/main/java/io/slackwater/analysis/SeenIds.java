package io.slackwater.analysis;

import io.slackwater.event.Event;
import io.slackwater.time.Instants;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.Arrays;
import java.util.List;

/**
 * Remembers the event time of each recent id, in at most 32 MB. Ids are kept as 64-bit hashes, so
 * about one tape in ten million of a million ids shows a repeat that is none.
 */
public final class SeenIds {
  private static final int PER_GENERATION = 390_000;
  private static final int GENERATIONS = 3;

  /** A repeat is sure to be noticed if fewer other ids than this came in between. */
  public static final int REACH = (GENERATIONS - 1) * PER_GENERATION;

  private final boolean perSource;

  // One table for all generations, since each look-up misses the processor's cache. An entry is a
  // time, with the generation in which its id last came in the two lowest bits.
  private final Table entries = new Table();

  private long generation;
  private int inGeneration;

  SeenIds(boolean perSource) {
    this.perSource = perSource;
    entries.defaultReturnValue(Instants.NONE);
  }

  /** As {@link #note(Event)} for each in turn, but far quicker: it waits for memory only once. */
  public long[] note(List<Event> events) {
    long[] results = new long[events.size()];
    Arrays.setAll(results, i -> hashOf(events.get(i)));
    entries.touch(results);
    Arrays.setAll(results, i -> note(events.get(i), results[i]));
    return results;
  }

  /** Notes an event, and gives its id's newest event time before it, or {@link Instants#NONE}. */
  public long note(Event event) {
    return note(event, hashOf(event));
  }

  private long note(Event event, long hash) {
    if (event.id().isEmpty()) {
      return Instants.NONE;
    }

    long entry = entries.get(hash);
    inGeneration -= entry != Instants.NONE && ((entry - generation) & 3) == 0 ? 1 : 0;
    if (event.retraction()) {
      // It names the event that it takes back, which may then be sent afresh.
      entries.remove(hash);
      return Instants.NONE;
    }
    if (inGeneration == PER_GENERATION) {
      long oldest = ++generation - GENERATIONS;
      entries.values().removeIf((long each) -> ((each - oldest) & 3) == 0);
      inGeneration = 0;
    }
    inGeneration++;
    long before = entry == Instants.NONE ? Instants.NONE : entry >> 2;
    entries.put(hash, Math.max(before, event.eventTimeMillis()) << 2 | (generation & 3));
    return before;
  }

  /** Whether some ids had to be forgotten, so that repeats far apart may have been missed. */
  public boolean forgotSome() {
    return generation >= GENERATIONS;
  }

  private long hashOf(Event event) {
    return hash(event.id(), perSource ? hash(event.source(), 0) : 0);
  }

  private static long hash(String text, long seed) {
    long hash = seed + text.length();
    for (int i = 0; i < text.length(); i++) {
      hash = Long.rotateLeft(hash * 0x9e3779b97f4a7c15L, 31) + text.charAt(i);
    }
    return HashCommon.murmurHash3(hash);
  }

  private static final class Table extends Long2LongOpenHashMap {
    private static final long serialVersionUID = 1L;

    @SuppressWarnings("UnusedVariable") // Without it the compiler would drop the reads.
    private long touched;

    void touch(long[] hashes) {
      for (long hash : hashes) {
        int slot = (int) HashCommon.mix(hash) & mask;
        touched += key[slot] + value[slot];
      }
    }
  }
}
