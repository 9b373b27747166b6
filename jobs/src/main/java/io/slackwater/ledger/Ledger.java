package io.slackwater.ledger;

import io.slackwater.policy.OnLate;
import io.slackwater.policy.Policy;
import io.slackwater.window.Arrival;
import io.slackwater.window.Firing;
import io.slackwater.window.Measure;
import io.slackwater.window.WindowKind;
import java.util.List;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** Numbers each publication, and accounts for each late event. */
abstract sealed class Ledger<T, A>
    extends KeyedCoProcessFunction<String, Firing<A>, Arrival<T>, Result<A>>
    permits FixedLedger, SessionLedger {
  private static final long serialVersionUID = 1L;

  final Policy policy;
  final Measure<T, A> measure;
  final long allowedLatenessMillis;
  private final WindowKind windows;
  private final OutputTag<Late<T>> lateTag;

  /** The latest revision of each window that can still change, by the window's end. */
  transient MapState<Long, Revision<A>> latest;

  private transient Counter accepted;
  private transient Counter corrected;
  private transient Counter late;
  private transient Counter dropped;

  Ledger(WindowKind windows, Policy policy, Measure<T, A> measure, OutputTag<Late<T>> lateTag) {
    this.windows = windows;
    this.policy = policy;
    this.measure = measure;
    this.lateTag = lateTag;
    this.allowedLatenessMillis = policy.allowedLateness().toMillis();
  }

  @Override
  public void open(OpenContext context) {
    latest =
        getRuntimeContext()
            .getMapState(
                new MapStateDescriptor<>(
                    "latest", Types.LONG, Revision.type(measure.aggregateType())));
    MetricGroup metrics = getRuntimeContext().getMetricGroup().addGroup("slackwater");
    accepted = metrics.counter("accepted");
    corrected = metrics.counter("corrected");
    late = metrics.counter("late");
    dropped = metrics.counter("dropped");
  }

  @Override
  public final void processElement2(Arrival<T> arrival, Context context, Collector<Result<A>> out)
      throws Exception {
    List<TimeWindow> asked = windows.windowsOf(arrival.eventTimeMillis());
    List<TimeWindow> missed =
        asked.stream()
            .filter(window -> arrival.misses(window.getEnd(), allowedLatenessMillis))
            .toList();
    if (missed.isEmpty()) {
      throw arrival.disagreement("refused");
    }
    for (TimeWindow window : missed) {
      late.inc();
      if (policy.onLate() == OnLate.DROP) {
        dropped.inc();
      }
      context.output(
          lateTag,
          new Late<>(
              arrival.event(),
              arrival.key(),
              window.getStart(),
              window.getEnd(),
              arrival.watermarkMillis(),
              arrival.neededLagMillis(window.getEnd()),
              backfill(arrival, window, context, out),
              missed.size() < asked.size(),
              window.equals(missed.get(0))));
    }
  }

  /** Folds a late event into a window that refused it, if that is possible; says whether it was. */
  abstract boolean backfill(
      Arrival<T> arrival, TimeWindow window, Context context, Collector<Result<A>> out)
      throws Exception;

  final Result<A> resultOf(Firing<A> firing, Revision<A> it, Kind kind, List<Revision<A>> old) {
    return new Result<>(firing.key(), it, kind, firing.watermarkMillis(), old, firing.cause());
  }

  final Revision<A> empty(long startMillis, long endMillis, long number) {
    return new Revision<>(
        startMillis, endMillis, number, measure.aggregate().createAccumulator(), 0, 0, 0);
  }

  /** Publishes a firing in place of {@code replaced}, and returns its revision. */
  final Revision<A> publish(
      Firing<A> firing, long number, List<Revision<A>> replaced, Collector<Result<A>> out) {
    boolean correction = firing.cause() != null;
    long corrections =
        replaced.stream().mapToLong(Revision::corrected).sum() + (correction ? 1 : 0);
    var revision =
        new Revision<>(
            firing.startMillis(),
            firing.endMillis(),
            number,
            firing.aggregate(),
            firing.events() - corrections,
            corrections,
            0);
    accepted.inc(revision.accepted() - replaced.stream().mapToLong(Revision::accepted).sum());
    corrected.inc(correction ? 1 : 0);
    out.collect(resultOf(firing, revision, correction ? Kind.CORRECTED : Kind.ON_TIME, replaced));
    return revision;
  }
}
