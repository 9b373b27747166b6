package io.slackwater.ledger;

import io.slackwater.policy.Policy;
import io.slackwater.window.Arrival;
import io.slackwater.window.Firing;
import io.slackwater.window.Measure;
import io.slackwater.window.WindowKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/**
 * The ledger of windows with fixed bounds.
 *
 * <p>Firings and late events come on two inputs, so a late event can overtake its window's result.
 * It then waits until the watermark, which follows every firing, shows that the window has expired.
 * Revisions therefore come out the same whichever arrives first.
 */
final class FixedLedger<T, A> extends Ledger<T, A> {
  private static final long serialVersionUID = 1L;

  private final long revisableMillis;

  private transient MapState<Long, List<Backfill<A>>> waiting;
  private transient ValueState<Long> nextCleanUp;
  private transient TypeSerializer<A> copier;

  FixedLedger(
      WindowKind windows, Policy policy, Measure<T, A> measure, OutputTag<Late<T>> lateTag) {
    super(windows, policy, measure, lateTag);
    this.revisableMillis = policy.revisableFor().toMillis();
  }

  @Override
  public void open(OpenContext context) {
    super.open(context);
    waiting =
        getRuntimeContext()
            .getMapState(
                new MapStateDescriptor<>(
                    "waiting", Types.LONG, Types.LIST(Backfill.type(measure.aggregateType()))));
    nextCleanUp =
        getRuntimeContext().getState(new ValueStateDescriptor<>("next-clean-up", Types.LONG));
    copier = getRuntimeContext().createSerializer(measure.aggregateType());
  }

  @Override
  public void processElement1(Firing<A> firing, Context context, Collector<Result<A>> out)
      throws Exception {
    Revision<A> previous = firing.cause() == null ? null : latest.get(firing.endMillis());
    Revision<A> revision =
        previous == null
            ? publish(firing, 1, List.of(), out)
            : publish(firing, previous.number() + 1, List.of(previous), out);
    if (revisableMillis > 0) {
      keep(revision, context);
    }
  }

  @Override
  boolean backfill(Arrival<T> arrival, TimeWindow window, Context context, Collector<Result<A>> out)
      throws Exception {
    if (!arrival.canBackfill(window.getEnd(), revisableMillis)) {
      return false;
    }
    A share = measure.aggregate().add(arrival.event(), measure.aggregate().createAccumulator());
    var backfill =
        new Backfill<>(
            window.getStart(),
            window.getEnd(),
            share,
            arrival.watermarkMillis(),
            measure.cause().of(arrival.event()));
    long expiryMillis = window.maxTimestamp() + allowedLatenessMillis;
    if (context.timerService().currentWatermark() >= expiryMillis) {
      fold(backfill, context, out);
    } else {
      List<Backfill<A>> queue =
          Objects.requireNonNullElseGet(waiting.get(window.getEnd()), ArrayList::new);
      queue.add(backfill);
      waiting.put(window.getEnd(), queue);
      context.timerService().registerEventTimeTimer(expiryMillis);
    }
    return true;
  }

  // One timestamp can be the expiry of one window and the end of backfill for another.
  @Override
  public void onTimer(long millis, OnTimerContext context, Collector<Result<A>> out)
      throws Exception {
    long expiredEndMillis = millis + 1 - allowedLatenessMillis;
    List<Backfill<A>> queue = waiting.get(expiredEndMillis);
    if (queue != null) {
      waiting.remove(expiredEndMillis);
      for (Backfill<A> backfill : queue) {
        fold(backfill, context, out);
      }
    }
    latest.remove(millis + 1 - revisableMillis);
    Long cleanUpMillis = nextCleanUp.value();
    if (cleanUpMillis == null || millis >= cleanUpMillis) {
      cleanUp(millis, context);
    }
  }

  // A window that was kept under another backfill-for has its timer at the wrong time. The next
  // pass comes when all the windows of this one have gone, so each is visited about once.
  private void cleanUp(long nowMillis, Context context) throws Exception {
    long lastDueMillis = nowMillis;
    var ends = new ArrayList<Long>();
    latest.keys().forEach(ends::add);
    for (long end : ends) {
      long dueMillis = end - 1 + revisableMillis;
      if (dueMillis <= nowMillis) {
        latest.remove(end);
      } else {
        context.timerService().registerEventTimeTimer(dueMillis);
        lastDueMillis = Math.max(lastDueMillis, dueMillis);
      }
    }
    nextCleanUp.update(lastDueMillis > nowMillis ? lastDueMillis : null);
  }

  private void fold(Backfill<A> backfill, Context context, Collector<Result<A>> out)
      throws Exception {
    Revision<A> previous = latest.get(backfill.endMillis());
    Revision<A> base =
        previous != null ? previous : empty(backfill.startMillis(), backfill.endMillis(), 0);
    // An aggregate may merge in place, and the previous revision has to stay as it was published.
    A merged = measure.aggregate().merge(copier.copy(base.aggregate()), backfill.aggregate());
    var revision =
        new Revision<>(
            base.startMillis(),
            base.endMillis(),
            base.number() + 1,
            merged,
            base.accepted(),
            base.corrected(),
            base.backfilled() + 1);
    keep(revision, context);
    out.collect(
        new Result<>(
            context.getCurrentKey(),
            revision,
            Kind.BACKFILLED,
            backfill.watermarkMillis(),
            previous == null ? List.of() : List.of(previous),
            backfill.cause()));
  }

  private void keep(Revision<A> revision, Context context) throws Exception {
    latest.put(revision.endMillis(), revision);
    context.timerService().registerEventTimeTimer(revision.endMillis() - 1 + revisableMillis);
  }
}
