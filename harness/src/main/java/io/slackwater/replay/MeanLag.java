package io.slackwater.replay;

import io.slackwater.policy.Policy;
import io.slackwater.time.Instants;

/** The mean of the lags that events met, once the watermark had reached the first of them. */
public final class MeanLag {
  private long firstMillis = Instants.NONE;
  private long events;
  private double totalMillis;

  /** Either time is {@link Instants#NONE} while there is no watermark. */
  public void add(long eventTimeMillis, long frontierMillis, long watermarkMillis) {
    firstMillis = firstMillis == Instants.NONE ? eventTimeMillis : firstMillis;
    if (watermarkMillis >= firstMillis) {
      events++;
      totalMillis += (double) (frontierMillis - watermarkMillis);
    }
  }

  /** A fixed lag is its own mean. */
  public long millis(Policy policy) {
    return policy.auto() == null || events == 0
        ? policy.longestLag().toMillis()
        : Math.round(totalMillis / (double) events);
  }
}
