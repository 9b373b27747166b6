package io.slackwater.scenario.generate;

import java.util.Arrays;

/** Sources that lose their connection, as phones do, and keep what happens meanwhile. */
final class Outages {
  private final SeededRandom random;
  private final double usualMillis;
  private final double betweenMillis;
  private final double[] starts;
  private final double[] ends;
  private final long[] kept;

  Outages(TapeSpec spec, SeededRandom random) {
    double share = spec.disorder().offlineShare();
    this.random = random;
    this.usualMillis = (double) spec.disorder().offlineFor().toMillis();
    this.betweenMillis = usualMillis * (1 - share) / share;
    this.starts = new double[spec.sources()];
    this.ends = new double[spec.sources()];
    this.kept = new long[spec.sources()];
    Arrays.fill(starts, Double.POSITIVE_INFINITY);
    Arrays.fill(ends, Double.POSITIVE_INFINITY);
    for (int source = 0; share > 0 && source < spec.sources(); source++) {
      schedule(source, 0);
    }
  }

  /** Whether the source is offline, and so keeps the event that it has now. */
  boolean keeps(int source, double nowMillis) {
    boolean offline = nowMillis >= starts[source] && nowMillis < ends[source];
    kept[source] += offline ? 1 : 0;
    return offline;
  }

  /** What a source that is online has kept since it last spoke. */
  Backlog release(int source, double nowMillis) {
    if (nowMillis < ends[source]) {
      return Backlog.NONE;
    }
    var backlog = new Backlog(kept[source], starts[source], ends[source]);
    kept[source] = 0;
    schedule(source, nowMillis);
    return backlog;
  }

  private void schedule(int source, double afterMillis) {
    starts[source] = afterMillis + random.exponential(betweenMillis);
    ends[source] = starts[source] + usualMillis * (0.5 + random.uniform());
  }
}
