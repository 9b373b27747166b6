package io.slackwater.sql.seam;

import io.slackwater.runner.InPlay;
import io.slackwater.runner.SharedSums;
import io.slackwater.runner.seam.CapturedJob;
import io.slackwater.runner.seam.PrivateFields;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.RuntimeContext;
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
 * code at once, and sends the same sums in the same order at the same moments. Where it is safe to,
 * it makes and uses {@link SharedSums}.
 */
public final class RunningSums implements WindowBuffer {
  private final Setup setup;
  private final RuntimeContext context;
  private final Collector<RowData> out;
  private final ZoneId zone;
  private final InPlay inPlay = InPlay.here();
  private final Long2ObjectMap<Map<RowData, Sum>> bySlice = new Long2ObjectOpenHashMap<>();
  private final List<Sum> sums = new ArrayList<>();
  private long leastSliceEnd = Long.MAX_VALUE;
  // As the operator's own, which ignores a watermark before 1970.
  private long watermarkMillis = 0;

  private record Setup(
      GeneratedNamespaceAggsHandleFunction<Long> code, long sliceMillis, boolean mayShare)
      implements Serializable {}

  private final class Sum {
    final NamespaceAggsHandleFunction<Long> aggregates =
        setup.code().newInstance(context.getUserCodeClassLoader());
    final RowData key;
    final long sliceEnd;
    final SharedSums shared = setup.mayShare() ? inPlay.sums() : SharedSums.NONE;
    final int opener = inPlay.number();
    final boolean isShared;
    boolean hasAbsorbed;

    Sum(RowData key, long sliceEnd) throws Exception {
      this.key = key;
      this.sliceEnd = sliceEnd;
      aggregates.open(new UnsupportedStateDataViewStore(context));
      aggregates.setAccumulators(sliceEnd, aggregates.createAccumulators());
      // The buffer is sure to be flushed in time only for a slice that ends on a whole multiple.
      isShared =
          shared.isOpen()
              && zone.getRules().isFixedOffset()
              && (TimeWindowUtil.toEpochMillsForTimer(sliceEnd - 1, zone) + 1) % setup.sliceMillis()
                  == 0
              && !TimeWindowUtil.isWindowFired(sliceEnd, watermarkMillis, zone);
    }
  }

  private RunningSums(Setup setup, RuntimeContext context, Collector<RowData> out, ZoneId zone) {
    this.setup = setup;
    this.context = context;
    this.out = out;
    this.zone = zone;
  }

  /**
   * Puts it in each such operator of the job that it can serve.
   *
   * @return the steps that lead to those which can share their sums
   */
  public static Set<Integer> install(CapturedJob job) {
    var sharing = new HashSet<Integer>();
    for (CapturedJob.Operator it : job.operators()) {
      if (it.instance() instanceof LocalSlicingWindowAggOperator && install(it)) {
        sharing.addAll(job.upstreamOf(it.node()));
      }
    }
    return sharing;
  }

  @SuppressWarnings("unchecked")
  private static boolean install(CapturedJob.Operator operator) {
    Function<String, Object> field =
        path -> PrivateFields.find(operator.instance(), path).orElseThrow();
    List<LogicalType> types =
        Stream.of((LogicalType[]) PrivateFields.find(operator.output(), "types").orElseThrow())
            .skip(((RowDataKeySelector) field.apply("keySelector")).getProducedType().toRowSize())
            .toList();
    // Any other accumulator may point into a row that is reused, or belong to a user's function.
    if (!types.stream()
        .allMatch(it -> it.isAnyOf(LogicalTypeFamily.NUMERIC, LogicalTypeFamily.DATETIME))) {
      return false;
    }
    var setup =
        new Setup(
            (GeneratedNamespaceAggsHandleFunction<Long>)
                field.apply("windowBufferFactory.localFactory.genAggsHandler"),
            (long) field.apply("windowInterval"),
            // A sum of floating-point numbers depends on how it is split.
            types.stream().noneMatch(it -> it.is(LogicalTypeFamily.APPROXIMATE_NUMERIC))
                && operator
                    .chain()
                    .filter(steps -> steps.stream().allMatch(it -> it.startsWith("Calc[")))
                    .isPresent());
    WindowBuffer.LocalFactory buffers =
        (owner, memory, bytes, context, out, zone) -> new RunningSums(setup, context, out, zone);
    PrivateFields.set(operator.instance(), "windowBufferFactory", buffers);
    return setup.mayShare();
  }

  // As in LocalAggCombiner.combine.
  @Override
  public void addElement(RowData key, long sliceEnd, RowData row) throws Exception {
    leastSliceEnd = Math.min(leastSliceEnd, sliceEnd);
    Map<RowData, Sum> byKey = bySlice.computeIfAbsent(sliceEnd, first -> new HashMap<>());
    Sum sum = byKey.get(key);
    if (sum == null) {
      sum = new Sum(key, sliceEnd);
      byKey.put(key, sum);
      sums.add(sum);
    } else if (sum.isShared) {
      sum.hasAbsorbed = true;
      sum.shared.absorb(inPlay.number());
    }
    if (sum.shared.openedBy(inPlay.number()) instanceof RowData total) {
      sum.aggregates.merge(sliceEnd, total);
    } else if (RowDataUtil.isAccumulateMsg(row)) {
      sum.aggregates.accumulate(row);
    } else {
      sum.aggregates.retract(row);
    }
  }

  // As in RecordsWindowBuffer.advanceProgress.
  @Override
  public void advanceProgress(long millis) throws Exception {
    watermarkMillis = millis;
    if (TimeWindowUtil.isWindowFired(leastSliceEnd, watermarkMillis, zone)) {
      flush();
    }
  }

  @Override
  public void flush() throws Exception {
    for (Sum sum : sums) {
      RowData total = sum.aggregates.getAccumulators();
      if (sum.hasAbsorbed) {
        sum.shared.keep(sum.opener, total);
      } else if (!sum.shared.isOpen()) {
        out.collect(
            new JoinedRowData(sum.key, new JoinedRowData(total, GenericRowData.of(sum.sliceEnd))));
      }
    }
    sums.clear();
    bySlice.clear();
    leastSliceEnd = Long.MAX_VALUE;
  }

  @Override
  public void close() {}
}
