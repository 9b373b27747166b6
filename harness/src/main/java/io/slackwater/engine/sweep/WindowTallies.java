package io.slackwater.engine.sweep;

import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.WindowOutcome;
import io.slackwater.time.Instants;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A task's windows, and when each lag closed them. */
final class WindowTallies {
  private final long[] lags;
  private final boolean totalsOnly;
  private final long mostWindows;
  private final Long2ObjectOpenHashMap<WindowTally> byStart = new Long2ObjectOpenHashMap<>();
  private final PriorityQueue<WindowTally> closing =
      new PriorityQueue<>(Comparator.comparingLong(this::closesAt));

  private @Nullable WindowTally latest;
  private long reachMillis = Instants.NONE;

  WindowTallies(Experiment experiment, List<Policy> policies) {
    this.lags =
        policies.stream()
            .mapToLong(policy -> policy.lag().toMillis())
            .distinct()
            .sorted()
            .toArray();
    this.totalsOnly = experiment.totalsOnly();
    this.mostWindows = experiment.mostWindows();
  }

  void add(long startMillis, long endMillis, long neededLagMillis, int bucket, int weight) {
    // For totals, a window matters only while its events can still be pending.
    if (totalsOnly && neededLagMillis > lags[lags.length - 1]) {
      return;
    }
    WindowTally window =
        latest != null && latest.startMillis == startMillis ? latest : byStart.get(startMillis);
    if (window == null) {
      window = open(startMillis, endMillis, neededLagMillis);
    }
    window.add(totalsOnly ? 0 : bucket, weight);
    latest = window;
  }

  void reach(long millis, long nowMillis) {
    reachMillis = millis;
    while (!closing.isEmpty() && closesAt(closing.element()) <= millis) {
      WindowTally window = closing.remove();
      if (totalsOnly) {
        byStart.remove(window.startMillis);
        continue;
      }
      while (window.nextLag < lags.length && closesAt(window) <= millis) {
        window.closedAtMillis[window.nextLag++ - window.firstLag] = nowMillis;
      }
      if (window.nextLag < lags.length) {
        closing.add(window);
      }
    }
  }

  /** The frontier never falls, so every event of a window that is still open was accepted. */
  long pending(Duration lag) {
    return closing.stream()
        .filter(window -> window.endMillis + lag.toMillis() > reachMillis)
        .mapToLong(window -> window.received)
        .sum();
  }

  Stream<WindowOutcome> outcomes(Thresholds.Bounds bounds, Duration lag) {
    int index = indexOf(lag.toMillis());
    return totalsOnly
        ? Stream.empty()
        : byStart.values().stream().map(window -> window.outcome(bounds, index));
  }

  private WindowTally open(long startMillis, long endMillis, long neededLagMillis) {
    if (byStart.size() >= mostWindows) {
      throw Experiment.tooManyWindows(mostWindows);
    }
    var window = new WindowTally(startMillis, endMillis);
    window.firstLag = totalsOnly ? lags.length - 1 : indexOf(neededLagMillis);
    window.nextLag = window.firstLag;
    if (window.nextLag < lags.length) {
      window.closedAtMillis = new long[lags.length - window.firstLag];
      closing.add(window);
    }
    byStart.put(startMillis, window);
    return window;
  }

  private long closesAt(WindowTally window) {
    return window.endMillis + lags[window.nextLag];
  }

  /** The index of the least lag that is at least this long. */
  private int indexOf(long millis) {
    int found = Arrays.binarySearch(lags, millis);
    return found >= 0 ? found : -found - 1;
  }
}
