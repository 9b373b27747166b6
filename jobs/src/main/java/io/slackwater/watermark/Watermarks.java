package io.slackwater.watermark;

import static java.util.Objects.requireNonNull;

import io.slackwater.event.Timed;
import io.slackwater.policy.AutoLag;
import io.slackwater.policy.Clock;
import io.slackwater.policy.Policy;
import io.slackwater.strategy.FutureGuard;
import io.slackwater.strategy.SelfTuningWatermarks;
import io.slackwater.time.Instants;
import io.slackwater.window.WindowKind;
import java.io.Serializable;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.jspecify.annotations.Nullable;

/** Turns a policy into Flink's own watermark strategy. */
public final class Watermarks {
  private Watermarks() {}

  /**
   * The strategy for one partition, or for a whole stream.
   *
   * <p>Flink shows a generator each event after sending it on, which suits the event clock. Where
   * {@link Clock#leadsItsEvent}, the caller must run the generator first.
   */
  public static <T extends Timed> WatermarkStrategy<T> of(Policy policy) {
    return of(policy, () -> Instants.LATEST);
  }

  /** As {@link #of(Policy)}, for a live stream: {@code max-ahead} also holds against this clock. */
  public static <T extends Timed> WatermarkStrategy<T> of(Policy policy, WallClock clock) {
    return of(policy, null, clock);
  }

  /** As {@link #of(Policy, WallClock)}. A lag that tunes itself has to know the windows. */
  public static <T extends Timed> WatermarkStrategy<T> of(
      Policy policy, @Nullable WindowKind windows, WallClock clock) {
    WatermarkStrategy<T> strategy =
        switch (policy.clock()) {
          case EVENT -> onEventClock(policy, windows, clock);
          // One more millisecond, since this clock closes a window only once it is past the end.
          case ARRIVAL -> following(policy.lag().plusMillis(1), Timed::arrivalTimeMillis);
          case RECORDED -> following(policy.lag(), Watermarks::afterRecordedWatermark);
        };
    return strategy.withTimestampAssigner((event, unused) -> event.eventTimeMillis());
  }

  private static <T extends Timed> WatermarkStrategy<T> onEventClock(
      Policy policy, @Nullable WindowKind windows, WallClock clock) {
    AutoLag auto = policy.auto();
    WatermarkStrategy<T> strategy =
        auto == null
            ? WatermarkStrategy.forBoundedOutOfOrderness(policy.lag())
            : SelfTuningWatermarks.<T>forTarget(
                    requireNonNull(
                            windows, "lag: auto needs the windows. Call of(policy, windows, clock)")
                        .regular()
                        .orElseThrow(),
                    auto.target().fraction().doubleValue(),
                    auto.maxLag())
                .withMinLag(policy.lag())
                .withFilter(Timed::reachesWindows);
    Duration maxAhead = policy.partitioning().maxAhead();
    if (maxAhead != null) {
      strategy =
          FutureGuard.around(strategy, maxAhead, event -> presentMillis(event, clock.millis()));
    }
    Duration idleTimeout = policy.partitioning().idleTimeout();
    return idleTimeout == null ? strategy : strategy.withIdleness(idleTimeout);
  }

  /** The time that {@code max-ahead} judges an event by. */
  public static long presentMillis(Timed event, long nowMillis) {
    long arrival = event.arrivalTimeMillis();
    return arrival == Instants.NONE ? nowMillis : Math.min(arrival, nowMillis);
  }

  // A stored watermark is already Flink's, so this cancels the generator's own −1 ms.
  private static long afterRecordedWatermark(Timed event) {
    long recorded = event.recordedWatermarkMillis();
    return recorded == Instants.NONE ? Instants.NONE : recorded + 1;
  }

  private static <T extends Timed> WatermarkStrategy<T> following(
      Duration lag, ClockTime clockTime) {
    WatermarkStrategy<T> bounded = WatermarkStrategy.forBoundedOutOfOrderness(lag);
    return context -> new Following<>(bounded.createWatermarkGenerator(context), clockTime);
  }

  /** The present, in epoch milliseconds. */
  public interface WallClock extends Serializable {
    long millis();
  }

  /** Reads the time that the watermark follows. {@link Instants#NONE} does not move it. */
  private interface ClockTime extends Serializable {
    long millis(Timed event);
  }

  private record Following<T extends Timed>(WatermarkGenerator<T> bounded, ClockTime clockTime)
      implements WatermarkGenerator<T> {
    @Override
    public void onEvent(T event, long eventTimestamp, WatermarkOutput output) {
      bounded.onEvent(event, clockTime.millis(event), output);
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {
      bounded.onPeriodicEmit(output);
    }
  }
}
