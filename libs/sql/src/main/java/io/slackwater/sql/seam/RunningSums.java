package io.slackwater.sql.seam;

import io.slackwater.runner.seam.CapturedJob;
import io.slackwater.runner.seam.PrivateFields;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.util.RowDataUtil;
import org.apache.flink.table.data.utils.JoinedRowData;
import org.apache.flink.table.runtime.dataview.UnsupportedStateDataViewStore;
import org.apache.flink.table.runtime.generated.GeneratedNamespaceAggsHandleFunction;
import org.apache.flink.table.runtime.generated.NamespaceAggsHandleFunction;
import org.apache.flink.table.runtime.keyselector.RowDataKeySelector;
import org.apache.flink.table.runtime.operators.aggregate.window.LocalSlicingWindowAggOperator;
import org.apache.flink.table.runtime.operators.aggregate.window.buffers.WindowBuffer;
import org.apache.flink.table.runtime.util.TimeWindowUtil;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.util.Collector;

/**
 * The buffer of a window's first phase, without the rows. Flink's own stores each row and sums them
 * when it is flushed, which is two fifths of a run. This one gives each row to the same generated
 * code at once, and sends the same sums in the same order at the same moments.
 */
public final class RunningSums implements WindowBuffer {
  private final GeneratedNamespaceAggsHandleFunction<Long> code;
  private final RuntimeContext context;
  private final Collector<RowData> out;
  private final ZoneId zone;
  private final Map<Pane, NamespaceAggsHandleFunction<Long>> sums = new LinkedHashMap<>();
  private long leastSliceEnd = Long.MAX_VALUE;

  private record Pane(RowData key, long sliceEnd) {}

  private RunningSums(
      GeneratedNamespaceAggsHandleFunction<Long> code,
      RuntimeContext context,
      Collector<RowData> out,
      ZoneId zone) {
    this.code = code;
    this.context = context;
    this.out = out;
    this.zone = zone;
  }

  /** Puts it in each such operator of the job that it can serve. */
  @SuppressWarnings("unchecked")
  public static void install(CapturedJob job) {
    job.forEachOperator(
        (operator, output) -> {
          if (operator instanceof LocalSlicingWindowAggOperator && sumsPlainly(operator, output)) {
            var code =
                (GeneratedNamespaceAggsHandleFunction<Long>)
                    PrivateFields.find(operator, "windowBufferFactory.localFactory.genAggsHandler")
                        .orElseThrow();
            WindowBuffer.LocalFactory buffers =
                (owner, memory, bytes, context, out, zone) ->
                    new RunningSums(code, context, out, zone);
            PrivateFields.set(operator, "windowBufferFactory", buffers);
          }
        });
  }

  // Any other accumulator may point into a row that is reused, or belong to a user's function.
  private static boolean sumsPlainly(StreamOperator<?> operator, TypeSerializer<?> output) {
    var keys = (RowDataKeySelector) PrivateFields.find(operator, "keySelector").orElseThrow();
    return Stream.of((LogicalType[]) PrivateFields.find(output, "types").orElseThrow())
        .skip(keys.getProducedType().toRowSize())
        .allMatch(type -> type.isAnyOf(LogicalTypeFamily.NUMERIC, LogicalTypeFamily.DATETIME));
  }

  // As in LocalAggCombiner.combine.
  @Override
  public void addElement(RowData key, long sliceEnd, RowData row) throws Exception {
    leastSliceEnd = Math.min(leastSliceEnd, sliceEnd);
    var pane = new Pane(key, sliceEnd);
    NamespaceAggsHandleFunction<Long> sum = sums.get(pane);
    if (sum == null) {
      sum = code.newInstance(context.getUserCodeClassLoader());
      sum.open(new UnsupportedStateDataViewStore(context));
      sum.setAccumulators(sliceEnd, sum.createAccumulators());
      sums.put(pane, sum);
    }
    if (RowDataUtil.isAccumulateMsg(row)) {
      sum.accumulate(row);
    } else {
      sum.retract(row);
    }
  }

  // As in RecordsWindowBuffer.advanceProgress.
  @Override
  public void advanceProgress(long watermarkMillis) throws Exception {
    if (TimeWindowUtil.isWindowFired(leastSliceEnd, watermarkMillis, zone)) {
      flush();
    }
  }

  @Override
  public void flush() throws Exception {
    for (Map.Entry<Pane, NamespaceAggsHandleFunction<Long>> entry : sums.entrySet()) {
      Pane pane = entry.getKey();
      var sum =
          new JoinedRowData(entry.getValue().getAccumulators(), GenericRowData.of(pane.sliceEnd()));
      out.collect(new JoinedRowData(pane.key(), sum));
    }
    sums.clear();
    leastSliceEnd = Long.MAX_VALUE;
  }

  @Override
  public void close() {}
}
