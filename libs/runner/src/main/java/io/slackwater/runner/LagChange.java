package io.slackwater.runner;

import io.slackwater.rows.Trial;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.jspecify.annotations.Nullable;

/**
 * How a run alters the watermarks of one step. Its strategy still decides when they come.
 *
 * @param shiftMillis added to each watermark
 * @param fromNewest whether each is first replaced by the newest timestamp, for a strategy that has
 *     no lag to shift
 * @param idleTimeout in place of the strategy's own, where zero is none; null to keep that
 * @param capped whether the strategy is shown a time from the future as the present
 * @param inSource whether each partition has a watermark of its own, wherever the step is
 */
public record LagChange(
    long shiftMillis,
    boolean fromNewest,
    @Nullable Duration idleTimeout,
    boolean capped,
    boolean inSource) {
  public static final LagChange NONE = new LagChange(0, false);

  public LagChange(long shiftMillis, boolean fromNewest) {
    this(shiftMillis, fromNewest, null, false, false);
  }

  /** With the rest of a change whose lag this is. */
  public LagChange and(Trial.Change rest) {
    return new LagChange(
        shiftMillis, fromNewest, rest.idleTimeout(), rest.capped(), rest.inSource());
  }

  /** Whether it differs from the other at most in that it waits longer. */
  boolean trails(LagChange other) {
    return shiftMillis <= other.shiftMillis
        && other.equals(
            new LagChange(other.shiftMillis, fromNewest, idleTimeout, capped, inSource));
  }

  <T> WatermarkStrategy<T> appliedTo(WatermarkStrategy<T> own) {
    if (!fromNewest && idleTimeout == null) {
      return own;
    }
    WatermarkStrategy<T> relayed =
        context ->
            new Relay<>(own.createWatermarkGenerator(context), fromNewest, idleTimeout == null);
    return (idleTimeout == null || idleTimeout.isZero()
            ? relayed
            : relayed.withIdleness(idleTimeout))
        .withTimestampAssigner(own);
  }

  private static final class Relay<T> implements WatermarkGenerator<T> {
    private final WatermarkGenerator<T> own;
    private final boolean fromNewest;
    private final boolean mayIdle;
    private long newestMillis = Long.MIN_VALUE;

    Relay(WatermarkGenerator<T> own, boolean fromNewest, boolean mayIdle) {
      this.own = own;
      this.fromNewest = fromNewest;
      this.mayIdle = mayIdle;
    }

    @Override
    public void onEvent(T event, long millis, WatermarkOutput output) {
      newestMillis = Math.max(newestMillis, millis);
      own.onEvent(event, millis, relayTo(output));
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {
      own.onPeriodicEmit(relayTo(output));
    }

    private WatermarkOutput relayTo(WatermarkOutput output) {
      return new WatermarkOutput() {
        @Override
        public void emitWatermark(Watermark watermark) {
          output.emitWatermark(fromNewest ? new Watermark(newestMillis) : watermark);
        }

        @Override
        public void markIdle() {
          if (mayIdle) {
            output.markIdle();
          }
        }

        @Override
        public void markActive() {
          output.markActive();
        }
      };
    }
  }
}
