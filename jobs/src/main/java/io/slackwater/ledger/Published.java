package io.slackwater.ledger;

import io.slackwater.policy.OnLate;
import io.slackwater.policy.Policy;
import io.slackwater.window.Arrival;
import io.slackwater.window.Firing;
import io.slackwater.window.Measure;
import io.slackwater.window.WindowKind;
import io.slackwater.window.Windowed;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.util.OutputTag;

/**
 * What comes out of the ledger.
 *
 * @param late every late event, also under {@link OnLate#DROP}, where nothing should store them
 */
public record Published<T, A>(DataStream<Result<A>> results, DataStream<Late<T>> late) {
  /** Adds the ledger after the windows. {@code scope} opens its uid. */
  public static <T, A> Published<T, A> of(
      Windowed<T, A> windowed,
      TypeInformation<T> eventType,
      WindowKind windows,
      Policy policy,
      Measure<T, A> measure,
      String scope) {
    var lateTag = new OutputTag<>("late-events", Late.type(eventType));
    Ledger<T, A> ledger =
        windows.merges()
            ? new SessionLedger<>(windows, policy, measure, lateTag)
            : new FixedLedger<>(windows, policy, measure, lateTag);
    SingleOutputStreamOperator<Result<A>> results =
        windowed
            .firings()
            .keyBy(Firing::key, Types.STRING)
            .connect(windowed.late().keyBy(Arrival::key, Types.STRING))
            .process(ledger, Result.type(measure.aggregateType()))
            .name("Ledger")
            .uid(scope + "ledger");
    return new Published<>(results, results.getSideOutput(lateTag));
  }
}
