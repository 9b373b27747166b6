package io.slackwater.engine.job.seam;

import io.slackwater.seam.NoMetrics;
import io.slackwater.time.Instants;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.eventtime.WatermarksWithIdleness;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.generated.GeneratedWatermarkGeneratorSupplier;
import org.apache.flink.util.clock.ManualClock;

/** Reads a SQL row's event time with the code that the planner wrote for its table's watermark. */
public final class RowTimes {
  private RowTimes() {}

  /** It gives {@link Instants#NONE} for a null, and for every row of a table with no watermark. */
  public static TimestampAssigner<RowData> of(WatermarkStrategy<RowData> pushedDown) {
    Object generator = pushedDown.createWatermarkGenerator(NoMetrics.on(new ManualClock()));
    Object inner =
        generator instanceof WatermarksWithIdleness
            ? PrivateFields.read(generator, "watermarks")
            : generator;
    return inner instanceof GeneratedWatermarkGeneratorSupplier.DefaultWatermarkGenerator generated
        ? (row, unused) -> generated.extractTimestamp(row)
        : (row, unused) -> Instants.NONE;
  }
}
