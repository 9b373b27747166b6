package io.slackwater.scenario.generate;

/** Old events that are still to be sent, evenly spread over a time. Only their count is kept. */
final class Backlog {
  static final Backlog NONE = new Backlog(0, 0, 0);

  private final double stepMillis;
  private double nextMillis;
  private long left;

  Backlog(long count, double fromMillis, double toMillis) {
    this.stepMillis = (toMillis - fromMillis) / Math.max(1, count);
    this.nextMillis = fromMillis;
    this.left = count;
  }

  boolean isEmpty() {
    return left == 0;
  }

  /** When the oldest of them happened. */
  double take() {
    left--;
    nextMillis += stepMillis;
    return nextMillis - stepMillis;
  }
}
