package io.slackwater.analysis;

import io.slackwater.event.Event;
import io.slackwater.time.Instants;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.HashMap;
import java.util.Map;

/**
 * Remembers the event time of each recent id, in at most 32 MB. Ids are kept as 64-bit hashes, so
 * about one tape in ten million of a million ids shows a repeat that is none.
 */
public final class SeenIds {
  /** A repeat is sure to be noticed if fewer other ids than this came in between. */
  public static final int REACH = 750_000;

  private final boolean perSource;
  private Long2LongOpenHashMap recent = emptyMap();
  private Long2LongOpenHashMap older = emptyMap();
  private boolean forgot;

  private SeenIds(boolean perSource) {
    this.perSource = perSource;
  }

  /** Notes an event, and gives its id's newest event time before it, or {@link Instants#NONE}. */
  public long note(Event event) {
    if (event.id().isEmpty()) {
      return Instants.NONE;
    }
    long hash = hash(event.id(), perSource ? hash(event.feed(), 0) : 0);
    if (event.retraction()) {
      // It names the event that it takes back, which may then be sent afresh.
      recent.remove(hash);
      older.remove(hash);
      return Instants.NONE;
    }
    long before = Math.max(recent.get(hash), older.get(hash));
    if (recent.size() == REACH) {
      Long2LongOpenHashMap reused = older;
      forgot |= !reused.isEmpty();
      reused.clear();
      older = recent;
      recent = reused;
    }
    recent.put(hash, Math.max(before, event.eventTimeMillis()));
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

  /** Learns from the start of a tape whether each feed numbers its events on its own. */
  public static final class Scope {
    private static final int SAMPLE = 10_000;

    private final Map<Long, Use> firstUses = new HashMap<>();
    private int sampled;
    private int shared;

    private record Use(int feedHash, long eventTimeMillis) {}

    public void sample(Event event) {
      if (sampled == SAMPLE || event.id().isEmpty()) {
        return;
      }
      sampled++;
      var use = new Use(event.feed().hashCode(), event.eventTimeMillis());
      Use first = firstUses.putIfAbsent(hash(event.id(), 0), use);
      if (first != null
          && first.feedHash() != use.feedHash()
          && first.eventTimeMillis() != use.eventTimeMillis()) {
        shared++;
      }
    }

    /** An empty memory, which tells feeds apart if a third of the ids were also another feed's. */
    public SeenIds memory() {
      return new SeenIds(shared >= 10 && 3 * shared > sampled);
    }
  }
}
