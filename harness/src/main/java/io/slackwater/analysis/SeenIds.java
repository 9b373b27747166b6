package io.slackwater.analysis;

import io.slackwater.event.Event;
import io.slackwater.time.Instants;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Remembers the event time of each recent id, in at most 24 MB. Ids are kept as 64-bit hashes, so
 * about one tape in ten million of a million ids shows a repeat that is none.
 */
public final class SeenIds {
  /** As many as fit a table of 2^19 slots. */
  private static final int PER_GENERATION = 390_000;

  private static final int GENERATIONS = 3;

  /** A repeat is sure to be noticed if fewer other ids than this came in between. */
  public static final int REACH = (GENERATIONS - 1) * PER_GENERATION;

  private final boolean perSource;
  private final Deque<Long2LongOpenHashMap> newestFirst = new ArrayDeque<>(List.of(emptyMap()));
  private boolean forgot;

  SeenIds(boolean perSource) {
    this.perSource = perSource;
  }

  /** Notes an event, and gives its id's newest event time before it, or {@link Instants#NONE}. */
  public long note(Event event) {
    if (event.id().isEmpty()) {
      return Instants.NONE;
    }
    long hash = hash(event.id(), perSource ? hash(event.source(), 0) : 0);
    if (event.retraction()) {
      // It names the event that it takes back, which may then be sent afresh.
      newestFirst.forEach(generation -> generation.remove(hash));
      return Instants.NONE;
    }
    long before = Instants.NONE;
    for (Long2LongOpenHashMap generation : newestFirst) {
      before = Math.max(before, generation.get(hash));
    }
    if (newestFirst.getFirst().size() == PER_GENERATION) {
      boolean full = newestFirst.size() == GENERATIONS;
      Long2LongOpenHashMap next = full ? newestFirst.removeLast() : emptyMap();
      next.clear();
      newestFirst.addFirst(next);
      forgot |= full;
    }
    newestFirst.getFirst().put(hash, Math.max(before, event.eventTimeMillis()));
    return before;
  }

  /** Whether some ids had to be forgotten, so that repeats far apart may have been missed. */
  public boolean forgotSome() {
    return forgot;
  }

  private static Long2LongOpenHashMap emptyMap() {
    var map = new Long2LongOpenHashMap();
    map.defaultReturnValue(Instants.NONE);
    return map;
  }

  private static long hash(String text, long seed) {
    long hash = seed + text.length();
    for (int i = 0; i < text.length(); i++) {
      hash = HashCommon.murmurHash3(hash) + text.charAt(i);
    }
    return HashCommon.murmurHash3(hash);
  }
}
