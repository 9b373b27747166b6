package io.slackwater.runner.seam;

import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.co.IntervalJoinOperator;
import org.apache.flink.streaming.api.windowing.assigners.MergingWindowAssigner;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.windows.Window;
import org.apache.flink.streaming.runtime.operators.windowing.WindowOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * What one of Flink's operators does with the time of a record. Inputs count as in {@link
 * OperatorInput#of}.
 */
public sealed interface TimeRule {
  /** Gives the rule of an operator, if it knows that. */
  interface Finder {
    Optional<TimeRule> of(StreamOperator<?> operator);
  }

  /** Reads something from a record, on one input. */
  interface Reader<R> {
    R of(StreamRecord<Object> record, int input) throws Exception;
  }

  /**
   * The start of a record's first window, and the ends of its first and last, in the operator's own
   * time.
   */
  record Span(long start, long firstEnd, long lastEnd) {}

  /**
   * It puts records in windows.
   *
   * @param spans empty for a record that is in none
   * @param closes from a window's end to the watermark at which it takes no more
   */
  record Windows(Reader<Optional<Span>> spans, LongUnaryOperator closes, boolean merges)
      implements TimeRule {}

  /** It sums records up by pane, and loses none itself. */
  record PartialSums(
      Reader<Long> sliceEnds, Reader<Object> keys, Function<Object, Pane> paneOfOutput)
      implements TimeRule {}

  /** What one partial sum is of. */
  record Pane(Object key, long sliceEnd) {}

  /** It needs each record before the watermark reaches a deadline. */
  record InOrder(Reader<Long> deadlines, Loss loss) implements TimeRule {}

  /** How it shows that a record which is past its deadline was lost. */
  enum Loss {
    ALWAYS,
    /** In Flink's counter of dropped records. */
    COUNTED,
    /** Only in that its rows are not those of the truth. */
    MISMATCH
  }

  /** The rules of the DataStream API's operators. */
  @SuppressWarnings("unchecked") // The graph was checked when the job was built.
  static Optional<TimeRule> ofDataStream(StreamOperator<?> operator, CapturedJob job) {
    if (operator instanceof WindowOperator<?, ?, ?, ?, ?> windows
        && windows.getWindowAssigner().isEventTime()) {
      var assigner =
          (WindowAssigner<Object, ? extends Window>) job.copy(windows.getWindowAssigner());
      long latenessMillis = (long) PrivateFields.find(operator, "allowedLateness").orElseThrow();
      var clock =
          new WindowAssigner.WindowAssignerContext() {
            @Override
            public long getCurrentProcessingTime() {
              return windows.getProcessingTimeService().getCurrentProcessingTime();
            }
          };
      return Optional.of(
          new Windows(
              (record, input) ->
                  spanOf(
                      record.getTimestamp(),
                      assigner
                          .assignWindows(record.getValue(), record.getTimestamp(), clock)
                          .stream()
                          .mapToLong(it -> it.maxTimestamp() + 1)),
              end -> end - 1 + latenessMillis < end - 1 ? Long.MAX_VALUE : end - 1 + latenessMillis,
              assigner instanceof MergingWindowAssigner));
    }
    if (operator instanceof IntervalJoinOperator) {
      return Optional.of(new InOrder((record, input) -> record.getTimestamp() + 1, Loss.ALWAYS));
    }
    // By name, since the library for patterns need not be there.
    return operator.getClass().getName().equals("org.apache.flink.cep.operator.CepOperator")
            && PrivateFields.find(operator, "isProcessingTime").equals(Optional.of(false))
        ? Optional.of(new InOrder((record, input) -> record.getTimestamp(), Loss.ALWAYS))
        : Optional.empty();
  }

  static Optional<Span> spanOf(long start, LongStream windowEnds) {
    LongSummaryStatistics ends = windowEnds.summaryStatistics();
    return ends.getCount() == 0
        ? Optional.empty()
        : Optional.of(new Span(start, ends.getMin(), ends.getMax()));
  }
}
