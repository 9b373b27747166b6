package io.slackwater.analysis.tuning;

import io.slackwater.policy.Policy;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.Trace;
import io.slackwater.replay.WindowOutcome;
import io.slackwater.time.Instants;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** The most windows that each candidate has open at once. Each key of a window holds state. */
final class OpenWindows implements Trace {
  private final Map<String, OfTask> tasks = new HashMap<>();

  @SuppressWarnings("UnnecessaryLambda") // Written in place, it would be made for each event.
  private final Function<String, OfTask> newTask = unused -> new OfTask();

  private final long[] lags;
  private final long[] open;
  private final long[] peaks;

  OpenWindows(List<Policy> candidates) {
    lags = candidates.stream().mapToLong(policy -> policy.lag().toMillis()).toArray();
    open = new long[lags.length];
    peaks = new long[lags.length];
  }

  /** An estimate for sessions: the most that span one moment, each stretched by the lag. */
  static long peakOfSessions(Outcome outcome) {
    var ends = new PriorityQueue<Instant>();
    long peak = 0;
    for (WindowOutcome session : outcome.windows()) {
      if (session.accepted() > 0) {
        while (!ends.isEmpty() && !ends.element().isAfter(session.start())) {
          ends.remove();
        }
        ends.add(session.end().plus(outcome.policy().lag()));
        peak = Math.max(peak, ends.size());
      }
    }
    return peak;
  }

  @Override
  public void met(Step step) {
    OfTask task = of(step.task());
    for (int i = 0; i < step.placements().size(); i++) {
      task.met(step.placements().get(i).endMillis(), step.placements().get(i).neededLagMillis());
    }
  }

  // The traced policy has no lag.
  @Override
  public void rose(Rise rise) {
    of(rise.task()).reach(rise.closedThroughMillis());
  }

  List<Long> peaks() {
    return Arrays.stream(peaks).boxed().toList();
  }

  private OfTask of(String task) {
    return tasks.computeIfAbsent(task, newTask);
  }

  /** The windows that one frontier closes. */
  private final class OfTask {
    private final List<NavigableSet<Long>> ends =
        Stream.<NavigableSet<Long>>generate(TreeSet::new).limit(lags.length).toList();
    private long lastEndMillis = Instants.NONE;
    private long nextClosingMillis = Long.MAX_VALUE;

    void met(long endMillis, long neededLagMillis) {
      if (endMillis == lastEndMillis) {
        return;
      }
      lastEndMillis = endMillis;
      for (int i = 0; i < lags.length; i++) {
        if (neededLagMillis <= lags[i] && ends.get(i).add(endMillis)) {
          open[i]++;
          peaks[i] = Math.max(peaks[i], open[i]);
          nextClosingMillis = Math.min(nextClosingMillis, endMillis + lags[i]);
        }
      }
    }

    void reach(long reachMillis) {
      if (reachMillis < nextClosingMillis) {
        return;
      }
      nextClosingMillis = Long.MAX_VALUE;
      for (int i = 0; i < lags.length; i++) {
        Set<Long> closed = ends.get(i).headSet(reachMillis - lags[i], true);
        open[i] -= closed.size();
        closed.clear();
        if (!ends.get(i).isEmpty()) {
          nextClosingMillis = Math.min(nextClosingMillis, ends.get(i).first() + lags[i]);
        }
      }
    }
  }
}
