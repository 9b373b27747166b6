package io.slackwater.analysis.tuning;

import io.slackwater.decode.EventDetail;
import io.slackwater.event.Event;
import io.slackwater.policy.Share;
import io.slackwater.replay.Observer;
import io.slackwater.replay.TapeDriver;
import io.slackwater.time.Instants;
import java.util.concurrent.CompletableFuture;

/** How far each event is behind the greatest time before it, for the percentile rule. */
final class DisorderHistogram {
  private final LagHistogram behind = new LagHistogram();
  private long greatestMillis = Instants.NONE;

  static CompletableFuture<Long> percentile(TapeDriver tape, Share share) {
    return tape.observe(
        EventDetail.TIMES,
        layout -> {
          var disorder = new DisorderHistogram();
          return Observer.of(disorder::observe, () -> disorder.behind.curve().leastLagFor(share));
        });
  }

  private void observe(Event event) {
    greatestMillis = Math.max(greatestMillis, event.eventTimeMillis());
    behind.add(greatestMillis - event.eventTimeMillis());
  }
}
