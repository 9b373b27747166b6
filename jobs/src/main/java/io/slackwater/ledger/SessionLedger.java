package io.slackwater.ledger;

import io.slackwater.policy.Policy;
import io.slackwater.window.Arrival;
import io.slackwater.window.Firing;
import io.slackwater.window.Measure;
import io.slackwater.window.WindowKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/**
 * The ledger of sessions. It keeps a published session until a firing repeats it unchanged, which
 * says that it expired. Any session still kept that lies inside a new one was swallowed by it.
 */
final class SessionLedger<T, A> extends Ledger<T, A> {
  private static final long serialVersionUID = 1L;

  /** The end of the last session kept. Null if there is none, and in state from 0.1.0. */
  private transient ValueState<Long> lastEnd;

  SessionLedger(
      WindowKind windows, Policy policy, Measure<T, A> measure, OutputTag<Late<T>> lateTag) {
    super(windows, policy, measure, lateTag);
  }

  @Override
  public void open(OpenContext context) {
    super.open(context);
    lastEnd = getRuntimeContext().getState(new ValueStateDescriptor<>("last-end", Types.LONG));
  }

  @Override
  public void processElement1(Firing<A> firing, Context context, Collector<Result<A>> out)
      throws Exception {
    Revision<A> same = latest.get(firing.endMillis());
    if (same != null && same.startMillis() == firing.startMillis()) {
      if (same.accepted() + same.corrected() == firing.events()) {
        latest.remove(firing.endMillis());
        if (Objects.equals(lastEnd.value(), firing.endMillis())) {
          lastEnd.clear();
        }
      } else {
        latest.put(firing.endMillis(), publish(firing, same.number() + 1, List.of(same), out));
      }
      return;
    }
    // Most sessions begin after all that are kept, and then need no search through them.
    long lastEndMillis = lastEndMillis();
    List<Revision<A>> swallowed =
        firing.startMillis() >= lastEndMillis ? List.of() : keptInside(firing);
    for (Revision<A> session : swallowed) {
      latest.remove(session.endMillis());
      Revision<A> gone = empty(session.startMillis(), session.endMillis(), session.number() + 1);
      out.collect(resultOf(firing, gone, Kind.SUPERSEDED, List.of(session)));
    }
    Revision<A> revision = publish(firing, 1, swallowed, out);
    if (allowedLatenessMillis > 0) {
      latest.put(firing.endMillis(), revision);
      lastEnd.update(Math.max(lastEndMillis, firing.endMillis()));
    }
  }

  @Override
  boolean backfill(
      Arrival<T> arrival, TimeWindow window, Context context, Collector<Result<A>> out) {
    return false;
  }

  private long lastEndMillis() throws Exception {
    Long known = lastEnd.value();
    return known != null
        ? known
        : StreamSupport.stream(latest.keys().spliterator(), false)
            .reduce(Long.MIN_VALUE, Math::max);
  }

  private List<Revision<A>> keptInside(Firing<A> firing) throws Exception {
    var inside = new ArrayList<Revision<A>>();
    for (Revision<A> session : latest.values()) {
      if (session.startMillis() >= firing.startMillis()
          && session.endMillis() <= firing.endMillis()) {
        inside.add(session);
      }
    }
    inside.sort(Comparator.comparingLong(Revision::startMillis));
    return inside;
  }
}
