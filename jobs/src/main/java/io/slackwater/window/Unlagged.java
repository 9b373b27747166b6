package io.slackwater.window;

import io.slackwater.event.Timed;
import io.slackwater.policy.Policy;
import io.slackwater.time.Instants;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeinfo.Types;

/**
 * The watermark that the {@link Gate} would have with no lag, from which needed lags are measured.
 * It is saved, since the lag may be another after a restart.
 */
final class Unlagged {
  private final ListState<Long> state;
  private final long leastLagMillis;
  private final long longestLagMillis;
  private long millis = Instants.NONE;
  private long newestMillis = Instants.NONE;

  Unlagged(OperatorStateStore store, Policy policy) throws Exception {
    this.state = store.getUnionListState(new ListStateDescriptor<>("unlagged", Types.LONG));
    this.leastLagMillis = policy.lag().toMillis();
    this.longestLagMillis = policy.longestLag().toMillis();
  }

  void restore(long watermarkMillis, boolean wasReset) throws Exception {
    for (long saved : state.get()) {
      millis = Math.max(millis, saved);
    }
    // 0.1.0 did not save it.
    if (millis == Instants.NONE || wasReset) {
      millis = plus(watermarkMillis, leastLagMillis);
    }
  }

  /** For a fixed lag this is all there is to know. */
  void onWatermark(long watermarkMillis) {
    millis = Math.max(millis, plus(watermarkMillis, leastLagMillis));
  }

  /**
   * The value that this event meets. Under a lag that varies, the event carries that of its source
   * task, which may be ahead of the others.
   */
  long metBy(Object event, long eventTimeMillis, long watermarkMillis) {
    if (longestLagMillis > leastLagMillis && event instanceof Timed stamped) {
      millis = raisedTo(stamped.recordedWatermarkMillis(), watermarkMillis);
      newestMillis = Math.max(newestMillis, eventTimeMillis - 1);
    }
    return millis;
  }

  // An event carries the value from before it was read, so this saves the highest that the newest
  // event could have caused.
  void save(long watermarkMillis) throws Exception {
    state.update(List.of(raisedTo(newestMillis, watermarkMillis)));
  }

  private long raisedTo(long boundMillis, long watermarkMillis) {
    return Math.max(millis, Math.min(boundMillis, plus(watermarkMillis, longestLagMillis)));
  }

  // The least long is no watermark, and the greatest is that of a drained job.
  private static long plus(long watermarkMillis, long lagMillis) {
    return watermarkMillis == Instants.NONE
        ? Instants.NONE
        : Math.min(watermarkMillis, Instants.LATEST) + lagMillis;
  }
}
