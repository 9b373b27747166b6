package io.slackwater.engine.job;

import io.slackwater.engine.job.seam.OperatorGraph;
import io.slackwater.policy.Partitioning;
import io.slackwater.seam.NoMetrics;
import io.slackwater.time.Instants;
import io.slackwater.watermark.PartitionWatermarks;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.jspecify.annotations.Nullable;

/**
 * Sends on the records of one source or assigner, each followed by the watermark that it causes.
 */
final class Watermarking<T> {
  /** The job's own idle timeout cannot be read, so this stands in and keeps idleness checks on. */
  private static final Duration ANY_TIMEOUT = Duration.ofDays(365);

  private final OperatorGraph.Emitter emitter;
  private final PartitionWatermarks<T> partitions;
  private final boolean ticks;
  private final long shiftMillis;
  private final @Nullable Hindsight hindsight;
  private int records;
  private boolean metAnIdleJump;
  private long newestMillis = Instants.NONE;

  /**
   * Starts with no record sent.
   *
   * @param shiftMillis added to each of the strategy's watermarks
   * @param hindsight if not null, it takes the strategy's place
   */
  Watermarking(
      OperatorGraph.Emitter emitter,
      WatermarkStrategy<T> strategy,
      Partitioning partitioning,
      List<String> partitionNames,
      long shiftMillis,
      @Nullable Hindsight hindsight) {
    this.emitter = emitter;
    this.partitions =
        new PartitionWatermarks<>(
            strategy, partitioning.withIdleTimeout(ANY_TIMEOUT), partitionNames, NoMetrics.GROUP);
    this.ticks = !partitioning.interval().isZero();
    this.shiftMillis = shiftMillis;
    this.hindsight = hindsight;
  }

  void send(T value, long timestampMillis, String partition) {
    if (hindsight != null) {
      // No sooner, so that every scan of a table has had the record before this one.
      raise(hindsight.after(records));
    }
    records++;
    newestMillis = Math.max(newestMillis, timestampMillis);
    metAnIdleJump |=
        timestampMillis != Instants.NONE
            && partitions.isBehindAnIdleJump(timestampMillis - shiftMillis);
    emitter.record(value, timestampMillis);
    if (hindsight == null && ticks) {
      partitions.show(value, timestampMillis, partition);
    } else if (hindsight == null) {
      follow(partitions.showAndEmit(value, timestampMillis, partition));
    }
  }

  void tickAt(long nowMillis) {
    if (hindsight == null) {
      follow(partitions.tickAt(nowMillis));
    } else {
      raise(hindsight.after(records));
    }
  }

  boolean metAnIdleJump() {
    return metAnIdleJump;
  }

  long newestMillis() {
    return newestMillis;
  }

  void raise(long watermarkMillis) {
    emitter.watermarks().emitWatermark(new Watermark(watermarkMillis));
  }

  private void follow(long watermarkMillis) {
    if (watermarkMillis != Long.MIN_VALUE) {
      raise(watermarkMillis + shiftMillis);
    }
    if (partitions.isIdle()) {
      emitter.watermarks().markIdle();
    }
  }
}
