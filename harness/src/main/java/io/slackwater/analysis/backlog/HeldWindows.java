package io.slackwater.analysis.backlog;

import io.slackwater.policy.Policy;
import io.slackwater.replay.Trace;
import io.slackwater.replay.Trace.Fate;
import io.slackwater.tape.backlog.Course;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Counts the windows of a key that a policy holds. Past a limit it follows a sample of them, so
 * memory stays flat.
 */
final class HeldWindows implements Trace {
  private final long keptForMillis;
  private final long events;
  private final int mostFollowed;
  private final LongOpenHashSet held = new LongOpenHashSet();
  private final PriorityQueue<Pane> byEnd =
      new PriorityQueue<>(Comparator.comparingLong(Pane::endMillis));
  private final List<Long> samples = new ArrayList<>();
  private int halvings;
  private long met;
  private long most;

  private record Pane(long endMillis, long hash) {}

  HeldWindows(Policy policy, long events, int mostFollowed) {
    this.keptForMillis = policy.revisableFor().toMillis();
    this.events = events;
    this.mostFollowed = mostFollowed;
  }

  @Override
  public void met(Step step) {
    for (Placement window : step.placements()) {
      // A session's end moves with each event, and its start seldom does.
      long hash =
          HashCommon.murmurHash3(
              HashCommon.murmurHash3(window.startMillis() + 1) + step.event().key().hashCode());
      if ((window.fate() != Fate.LATE || window.backfilled())
          && isFollowed(hash)
          && held.add(hash)) {
        byEnd.add(new Pane(window.endMillis(), hash));
      }
    }
    if (held.size() > mostFollowed) {
      halvings++;
      byEnd.removeIf(pane -> !isFollowed(pane.hash()) && held.remove(pane.hash()));
    }
    long count = (long) held.size() << halvings;
    most = Math.max(most, count);
    if (Course.isSampled(++met, events)) {
      samples.add(count);
    }
  }

  @Override
  public void rose(Rise rise) {
    while (!byEnd.isEmpty()
        && byEnd.element().endMillis() + keptForMillis <= rise.closedThroughMillis()) {
      held.remove(byEnd.remove().hash());
    }
  }

  CatchUpCost.Held held() {
    return new CatchUpCost.Held(samples, most);
  }

  private boolean isFollowed(long hash) {
    return Long.numberOfTrailingZeros(hash) >= halvings;
  }
}
