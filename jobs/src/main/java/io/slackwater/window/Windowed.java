package io.slackwater.window;

import io.slackwater.policy.Policy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Flink's window operator, with what it fired and what it refused.
 *
 * @param late events that were too late for at least one of their windows
 */
public record Windowed<T, A>(
    DataStream<Arrival<T>> arrivals, DataStream<Firing<A>> firings, DataStream<Arrival<T>> late) {
  /** Adds the operators. {@code scope} opens each uid. */
  public static <T, A> Windowed<T, A> of(
      DataStream<T> events,
      WindowKind windows,
      Policy policy,
      Measure<T, A> measure,
      String scope,
      @Nullable Supervision supervision) {
    TypeInformation<Arrival<T>> arrivalType = Arrival.type(events.getType());
    var lateTag = new OutputTag<>("late", arrivalType);
    // With a single key group one task holds every key, however the job is rescaled later, and
    // without the shuffle no event is serialized.
    boolean oneTask = events.getExecutionEnvironment().getMaxParallelism() == 1;
    DataStream<T> byKey = oneTask ? events : events.keyBy(measure.key(), Types.STRING);
    SingleOutputStreamOperator<Arrival<T>> arrivals =
        byKey
            .transform(
                "Keep the watermark",
                arrivalType,
                new Gate<>(windows, policy, measure.key(), lateTag, supervision))
            .uid(scope + "gate");
    SlidingTrigger sliding =
        windows instanceof Sliding each ? new SlidingTrigger(each, policy.allowedLateness()) : null;
    TypeInformation<Pane<A>> paneType = Pane.type(measure.aggregateType());
    SingleOutputStreamOperator<Firing<A>> firings =
        DataStreamUtils.reinterpretAsKeyedStream(arrivals, Arrival::key, Types.STRING)
            .window(windows.assigner())
            .trigger(sliding == null ? windows.trigger(policy.allowedLateness()) : sliding)
            .allowedLateness(policy.allowedLateness())
            .sideOutputLateData(lateTag)
            .aggregate(
                new PaneAggregate<>(measure),
                new ToFiring<>(),
                paneType,
                paneType,
                Firing.type(measure.aggregateType()))
            .name("Windows")
            .uid(scope + "windows");
    DataStream<Arrival<T>> refused = firings.getSideOutput(lateTag);
    if (sliding == null) {
      return new Windowed<>(arrivals, firings, refused);
    }
    refused
        .flatMap((arrival, nothing) -> sliding.checkRefused(arrival), Types.VOID)
        .name("Check refusals")
        .uid(scope + "refusals");
    return new Windowed<>(arrivals, firings, arrivals.getSideOutput(lateTag));
  }
}
