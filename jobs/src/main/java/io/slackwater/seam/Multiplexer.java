package io.slackwater.seam;

import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkOutputMultiplexer;

/** Combines partitions' watermarks with the class that Flink's sources use, which is internal. */
public final class Multiplexer {
  private final WatermarkOutputMultiplexer flink = new WatermarkOutputMultiplexer(new Combined());
  private long watermarkMillis = Long.MIN_VALUE;
  private boolean idle;

  /** Adds a partition. What its generator writes here counts from the next {@link #combine}. */
  public WatermarkOutput add(String partition) {
    flink.registerNewOutput(partition, new Unheard());
    return flink.getDeferredOutput(partition);
  }

  /** The combined watermark, brought up to date. */
  public long combine() {
    flink.onPeriodicEmit();
    return watermarkMillis;
  }

  /** Whether every partition has gone idle since the watermark last rose. */
  public boolean isIdle() {
    return idle;
  }

  private final class Combined implements WatermarkOutput {
    @Override
    public void emitWatermark(Watermark watermark) {
      watermarkMillis = watermark.getTimestamp();
      idle = false;
    }

    @Override
    public void markIdle() {
      idle = true;
    }

    @Override
    public void markActive() {
      idle = false;
    }
  }

  /** Flink 1.20 demands a listener. */
  private static final class Unheard implements WatermarkOutputMultiplexer.WatermarkUpdateListener {
    @Override
    public void onWatermarkUpdate(long millis) {}

    @Override
    public void onIdleUpdate(boolean isIdle) {}
  }
}
