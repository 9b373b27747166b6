package io.slackwater.window;

import io.slackwater.policy.Policy;
import io.slackwater.seam.Operator;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.metrics.Histogram;
import org.apache.flink.runtime.metrics.DescriptiveStatisticsHistogram;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.util.OutputTag;

/**
 * Stands directly before the window operator, and so sees the same watermark. It stamps that on
 * each event, and keeps it across restarts: Flink does not, and would reopen closed windows.
 */
final class Gate<T> extends Operator<T, Arrival<T>> {
  private static final long serialVersionUID = 1L;
  private static final int HISTOGRAM_EVENTS = 10_000;
  private static final int SAMPLED_ONE_IN = 17;

  private final WindowKind windows;
  private final Policy policy;
  private final KeySelector<T, String> key;
  private final OutputTag<Arrival<T>> lateForAnyWindow;

  private transient ListState<Long> savedWatermarks;
  private transient ListState<String> savedRules;
  private transient Histogram neededLag;
  private transient long lagMillis;
  private transient long events;
  private transient long watermarkMillis;
  private transient long restoredMillis;

  Gate(
      WindowKind windows,
      Policy policy,
      KeySelector<T, String> key,
      OutputTag<Arrival<T>> lateForAnyWindow) {
    this.windows = windows;
    this.policy = policy;
    this.key = key;
    this.lateForAnyWindow = lateForAnyWindow;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    var store = context.getOperatorStateStore();
    // Union state: after rescaling, a task may own keys from any of the old ones.
    savedWatermarks = store.getUnionListState(new ListStateDescriptor<>("watermark", Types.LONG));
    savedRules = store.getUnionListState(new ListStateDescriptor<>("rules", Types.STRING));
    watermarkMillis = Long.MIN_VALUE;
    restoredMillis = Long.MIN_VALUE;
    for (long saved : savedWatermarks.get()) {
      restoredMillis = Math.max(restoredMillis, saved);
    }
    for (String saved : savedRules.get()) {
      StateRules.of(windows, policy).requireSameAs(saved);
    }
  }

  @Override
  public void open() throws Exception {
    super.open();
    lagMillis = policy.lag().toMillis();
    neededLag =
        getMetricGroup()
            .addGroup("slackwater")
            .histogram("neededLagMs", new DescriptiveStatisticsHistogram(HISTOGRAM_EVENTS));
    if (restoredMillis != Long.MIN_VALUE) {
      // The ledger waits for every task's watermark, even of one that gets no input.
      var unused = getProcessingTimeService().registerTimer(0, now -> raiseTo(restoredMillis));
    }
  }

  @Override
  protected void onRecord(T event, long eventTimeMillis) throws Exception {
    raiseTo(restoredMillis);

    var arrival = new Arrival<>(event, key.getKey(event), eventTimeMillis, watermarkMillis);
    // Flink's histogram takes a lock, so once it is full it gets only a sample.
    if (events++ < HISTOGRAM_EVENTS || events % SAMPLED_ONE_IN == 0) {
      neededLag.update(arrival.neededLagMillis(windows.firstEndOf(eventTimeMillis), lagMillis));
    }
    // Flink's side output takes only events that every window refused.
    if (windows.overlaps()
        && arrival.cameAfter(
            windows.firstEndOf(eventTimeMillis), policy.allowedLateness().toMillis())) {
      emitAside(lateForAnyWindow, arrival);
    }
    emit(arrival, eventTimeMillis);
  }

  @Override
  public void processWatermark(Watermark watermark) {
    raiseTo(Math.max(restoredMillis, watermark.getTimestamp()));
  }

  // Idleness has done its work upstream. Passed on, it would let the ledger's watermark overtake
  // a task that is waking up, and the ledger would forget windows that can still fire.
  @Override
  protected boolean passesIdleness() {
    return false;
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    savedWatermarks.update(List.of(Math.max(restoredMillis, watermarkMillis)));
    savedRules.update(List.of(StateRules.of(windows, policy).text()));
  }

  private void raiseTo(long millis) {
    if (millis > watermarkMillis) {
      watermarkMillis = millis;
      emitWatermark(millis);
    }
  }
}
