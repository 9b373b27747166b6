package io.slackwater.analysis.doctor;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Gathers old events into runs, and keeps those too dense to be chance. */
final class Runs {
  private static final int FEWEST_EVENTS = 3;
  private static final int MOST_KEPT = 500;

  /** Scattered old events are mistaken for a run with a probability of about exp(-DOUBT). */
  private static final double DOUBT = 12;

  private final int longestBreak;
  private final PriorityQueue<Run> largest =
      new PriorityQueue<>(Comparator.comparingLong(run -> run.tally.events));
  private @Nullable Run current;
  private long seen;
  private long old;

  /** Old events with few others between them. */
  static final class Run {
    final FaultTally tally = new FaultTally();
    final long firstPlace;
    long lastPlace;
    long lastClockMillis;
    double ageSumMillis;

    long length() {
      return lastPlace - firstPlace + 1;
    }

    private Run(long firstPlace) {
      this.firstPlace = firstPlace;
    }
  }

  /** A run ends once more than {@code longestBreak} other events come in a row. */
  Runs(int longestBreak) {
    this.longestBreak = longestBreak;
  }

  void addFresh() {
    seen++;
    if (current != null && seen - current.lastPlace > longestBreak) {
      keep(current);
      current = null;
    }
  }

  void addOld(ObservedEvent observed) {
    seen++;
    old++;
    Run run = current == null ? new Run(seen) : current;
    run.lastPlace = seen;
    run.lastClockMillis = observed.clockMillis();
    run.ageSumMillis += (double) observed.delayMillis();
    run.tally.addEvent(observed);
    if (observed.lost()) {
      run.tally.addLoss(observed);
    }
    current = run;
  }

  /** The bursts in tape order, where old meant older than {@code oldMillis}. Call it once. */
  List<Run> bursts(long oldMillis) {
    // A tape cut by event time ends in its own stragglers, whose ages start at the threshold.
    if (current != null && current.tally.leastDelayMillis > 2 * oldMillis) {
      keep(current);
    }
    return largest.stream()
        .filter(run -> run.ageSumMillis / run.tally.events > 2.0 * oldMillis)
        .filter(
            run ->
                isBeyondChance(run)
                    || (run.tally.events == old && run.tally.leastDelayMillis > 4 * oldMillis))
        .sorted(Comparator.comparingLong(run -> run.firstPlace))
        .toList();
  }

  private void keep(Run run) {
    if (run.tally.events >= FEWEST_EVENTS) {
      largest.add(run);
      if (largest.size() > MOST_KEPT) {
        largest.poll();
      }
    }
  }

  /** Chernoff's bound on so many old events in so few, anywhere on the tape. */
  private boolean isBeyondChance(Run run) {
    double length = (double) run.length();
    double share = run.tally.events / length;
    double usual = (double) old / seen;
    double divergence =
        share * Math.log(share / usual)
            + (share == 1 ? 0 : (1 - share) * Math.log((1 - share) / (1 - usual)));
    return share > usual && length * divergence > Math.log((double) seen) + DOUBT;
  }
}
