package io.slackwater.sql.seam;

import io.slackwater.runner.seam.PrivateFields;
import io.slackwater.runner.seam.TimeRule;
import java.lang.reflect.Field;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.utils.JoinedRowData;
import org.apache.flink.table.runtime.keyselector.RowDataKeySelector;
import org.apache.flink.table.runtime.operators.aggregate.window.LocalSlicingWindowAggOperator;
import org.apache.flink.table.runtime.operators.window.groupwindow.assigners.GroupWindowAssigner;
import org.apache.flink.table.runtime.operators.window.groupwindow.assigners.MergingWindowAssigner;
import org.apache.flink.table.runtime.operators.window.tvf.common.ClockService;
import org.apache.flink.table.runtime.operators.window.tvf.operator.AlignedWindowTableFunctionOperator;
import org.apache.flink.table.runtime.operators.window.tvf.slicing.SliceAssigner;
import org.apache.flink.table.runtime.util.TimeWindowUtil;

/**
 * What each of SQL's operators does with a row's time. They are told apart by the fields in which
 * they keep its position.
 */
public final class SqlTimeRules {
  private SqlTimeRules() {}

  public static Optional<TimeRule> of(StreamOperator<?> operator) {
    Object owner =
        PrivateFields.find(operator, "windowProcessor")
            .or(() -> PrivateFields.find(operator, "userFunction"))
            .orElse(operator);
    return field(owner, "shiftTimeZone", ZoneId.class)
        .map(zone -> windows(owner, zone))
        .orElseGet(() -> partialSums(owner).or(() -> inOrder(owner)));
  }

  private static Optional<TimeRule> windows(Object owner, ZoneId zone) {
    LongUnaryOperator closes = end -> TimeWindowUtil.toEpochMillsForTimer(end - 1, zone);
    SliceAssigner slices = field(owner, "sliceAssigner", SliceAssigner.class).orElse(null);
    if (slices != null) {
      TimeRule rule =
          new TimeRule.Windows(
              (record, input) -> {
                long end = slices.assignSliceEnd(rowOf(record), ClockService.ofSystem());
                return Optional.of(new TimeRule.Span(end, end, slices.getLastWindowEnd(end)));
              },
              closes,
              false);
      return Optional.of(rule).filter(unused -> slices.isEventTime());
    }
    // An aligned window function only adds columns, and has no timers.
    if (owner instanceof AlignedWindowTableFunctionOperator) {
      return Optional.empty();
    }
    return times(owner, "windowEndIndex", "windowEndIndex")
        .or(() -> times(owner, "leftWindowEndIndex", "rightWindowEndIndex"))
        .or(() -> times(owner, "unsliceAssigner.windowEndIndex", "unsliceAssigner.windowEndIndex"))
        .<TimeRule>map(
            ends ->
                new TimeRule.Windows(
                    (record, input) -> {
                      long end = ends.of(record, input);
                      return Optional.of(new TimeRule.Span(end, end, end));
                    },
                    closes,
                    false))
        .or(() -> assigned(owner, zone, closes));
  }

  /** Sessions, and the older GROUP BY windows. */
  private static Optional<TimeRule> assigned(Object owner, ZoneId zone, LongUnaryOperator closes) {
    long latenessMillis = field(owner, "allowedLateness", Long.class).orElse(0L);
    return PrivateFields.find(owner, "windowAssigner")
        .or(() -> PrivateFields.find(owner, "unsliceAssigner.innerSessionWindowAssigner"))
        .map(found -> (GroupWindowAssigner<?>) found)
        .filter(GroupWindowAssigner::isEventTime)
        .flatMap(
            assigner ->
                times(owner, "rowtimeIndex", "")
                    .or(() -> times(owner, "unsliceAssigner.rowtimeIndex", ""))
                    .map(
                        times ->
                            new TimeRule.Windows(
                                (record, input) -> {
                                  long millis =
                                      TimeWindowUtil.toUtcTimestampMills(
                                          times.of(record, input), zone);
                                  return TimeRule.spanOf(
                                      millis,
                                      assigner.assignWindows(rowOf(record), millis).stream()
                                          .mapToLong(it -> it.maxTimestamp() + 1));
                                },
                                end -> closes.applyAsLong(end) + latenessMillis,
                                assigner instanceof MergingWindowAssigner)));
  }

  private static Optional<TimeRule> partialSums(Object owner) {
    if (!(owner instanceof LocalSlicingWindowAggOperator)) {
      return Optional.empty();
    }

    SliceAssigner slices = field(owner, "sliceAssigner", SliceAssigner.class).orElseThrow();
    RowDataKeySelector keys =
        field(owner, "keySelector", RowDataKeySelector.class).orElseThrow().copy();
    Field key = FieldUtils.getField(JoinedRowData.class, "row1", true);
    return Optional.of(
        new TimeRule.PartialSums(
            (record, input) -> slices.assignSliceEnd(rowOf(record), ClockService.ofSystem()),
            (record, input) -> keys.getKey(rowOf(record)),
            row ->
                new TimeRule.Pane(
                    Failable.get(() -> key.get(row)),
                    ((RowData) row).getLong(((RowData) row).getArity() - 1))));
  }

  private static Optional<TimeRule> inOrder(Object owner) {
    // OVER and deduplication count what they drop. Joins and the sort do not.
    TimeRule.Loss loss =
        PrivateFields.has(owner, "numLateRecordsDropped")
            ? TimeRule.Loss.COUNTED
            : TimeRule.Loss.MISMATCH;
    return times(owner, "leftTimeIdx", "rightTimeIdx")
        .or(() -> times(owner, "leftTimeAttribute", "rightTimeAttribute"))
        .or(() -> times(owner, "rowTimeIdx", ""))
        .or(() -> times(owner, "rowtimeIndex", "").filter(unused -> loss == TimeRule.Loss.COUNTED))
        .map(times -> new TimeRule.InOrder(times, loss));
  }

  /** Reads the column whose position is in the field for that input. */
  private static Optional<TimeRule.Reader<Long>> times(Object owner, String first, String second) {
    int ofSecond = field(owner, second, Integer.class).orElse(-1);
    return field(owner, first, Integer.class)
        .filter(position -> position >= 0)
        .map(ofFirst -> (record, input) -> rowOf(record).getLong(input == 2 ? ofSecond : ofFirst));
  }

  private static <T> Optional<T> field(Object owner, String path, Class<T> type) {
    return path.isEmpty() ? Optional.empty() : PrivateFields.find(owner, path).map(type::cast);
  }

  private static RowData rowOf(StreamRecord<Object> record) {
    return (RowData) record.getValue();
  }
}
