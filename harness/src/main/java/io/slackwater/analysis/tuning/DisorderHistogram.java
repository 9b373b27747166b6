package io.slackwater.analysis.tuning;

import io.slackwater.analysis.Share;
import io.slackwater.event.Event;
import io.slackwater.time.Instants;

/**
 * How far each event is behind the greatest event time before it: what the percentile rule reads.
 */
final class DisorderHistogram {
  private final LagHistogram behind = new LagHistogram();
  private long greatestMillis = Instants.NONE;

  void observe(Event event) {
    greatestMillis = Math.max(greatestMillis, event.eventTimeMillis());
    behind.add(greatestMillis - event.eventTimeMillis());
  }

  long percentileMillis(Share share) {
    return behind.curve().leastLagFor(share);
  }
}
