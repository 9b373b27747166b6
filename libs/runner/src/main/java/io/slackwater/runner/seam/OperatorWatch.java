package io.slackwater.runner.seam;

import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.rows.Contribution;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Sees what goes into one operator and what comes out: which records it loses, and which of them
 * each row is made of.
 */
final class OperatorWatch {
  private final Tracing tracing;
  private final StreamOperator<?> operator;
  private final String name;
  private final CapturedJob job;
  private final Panes panes = new Panes();
  private final Map<TimeRule.Pane, List<Contribution>> partialSums = new HashMap<>();

  /** The slices that hold records whose lineage was not kept, since they looked punctual. */
  private final LongOpenHashSet trusted = new LongOpenHashSet();

  private final Map<@Nullable Object, NavigableSet<Long>> closedSessions = new HashMap<>();
  // State on the heap gives back the very objects that it was given.
  private final IdentityHashMap<Object, Arrival> held = new IdentityHashMap<>();
  private @Nullable OperatorWatch next;
  private @Nullable TimeRule rule;
  private @Nullable Counter drops;
  private @Nullable Object lateTag;
  private @Nullable Arrival arriving;
  private @Nullable InternalTimer<?, ?> timer;
  private long watermarkMillis = Long.MIN_VALUE;
  private long setAside;
  private long behind;
  private boolean hasTimers;
  private boolean hasFlushed;

  private record Arrival(List<Contribution> lineage, int input) {}

  OperatorWatch(Tracing tracing, StreamOperator<?> operator, String name, CapturedJob job) {
    this.tracing = tracing;
    this.operator = operator;
    this.name = name;
    this.job = job;
  }

  /** {@code after} watches the operator that this one sends to. */
  void opened(@Nullable OperatorWatch after) {
    next = after;
    rule = tracing.rules.of(operator).or(() -> TimeRule.ofDataStream(operator, job)).orElse(null);
    drops =
        (Counter)
            PrivateFields.find(operator, "numLateRecordsDropped")
                .or(() -> PrivateFields.find(operator, "userFunction.numLateRecordsDropped"))
                .orElse(null);
    lateTag = PrivateFields.find(operator, "lateDataOutputTag").orElse(null);
  }

  void advanced(long millis) {
    watermarkMillis = millis;
  }

  /** An event-time timer starts to fire or, if null, has fired. */
  void firing(@Nullable InternalTimer<?, ?> now) {
    timer = now;
    hasTimers = true;
    if (now != null
        && !tracing.isTruth()
        && rule instanceof TimeRule.Windows windows
        && windows.merges()
        && now.getTimestamp() >= windows.closes().applyAsLong(Panes.endOf(now))) {
      closedSessions.computeIfAbsent(now.getKey(), first -> new TreeSet<>()).add(Panes.endOf(now));
    }
  }

  /** What cannot be said of an operator that sets timers by a rule of its own. */
  Optional<String> unknown() {
    return Optional.of(behind)
        .filter(count -> count > 0 && hasTimers)
        .map(
            count ->
                "%s reached %s behind its watermark. Only its own code knows whether that loses anything, so none is counted as late."
                    .formatted(Words.count(count, "record"), Printable.quoted(name)));
  }

  void receive(StreamRecord<Object> record, int number, OperatorInput input) throws Exception {
    Arrival arrival = new Arrival(tracing.lineage(), number);
    arriving = arrival;
    if (rule instanceof TimeRule.PartialSums sums) {
      sum(sums, record, arrival);
      input.emitRecord(record);
    } else if (tracing.isTruth()) {
      follow(record, arrival);
      input.emitRecord(record);
    } else if (rule instanceof TimeRule.Windows windows) {
      meet(windows, record, number, input);
    } else if (rule instanceof TimeRule.InOrder inOrder) {
      meet(inOrder, record, arrival, input);
    } else {
      behind += record.hasTimestamp() && record.getTimestamp() <= watermarkMillis ? 1 : 0;
      input.emitRecord(record);
    }
    arriving = null;
  }

  /** The lineage of a row that the operator now emits. */
  List<Contribution> emitting(@Nullable OutputTag<?> tag, Object row) {
    setAside += tag != null && tag.equals(lateTag) ? 1 : 0;
    if (rule instanceof TimeRule.PartialSums sums) {
      TimeRule.Pane pane = sums.paneOfOutput().apply(row);
      hasFlushed = true;
      if (next != null
          && trusted.contains(pane.sliceEnd())
          && next.hasClosed(pane.sliceEnd(), next.watermarkMillis)) {
        tracing.missedSome();
      }
      return Objects.requireNonNullElse(partialSums.remove(pane), List.of());
    }
    if (rule instanceof TimeRule.Windows windows && timer != null) {
      List<Contribution> lineage = panes.of(timer, windows.merges());
      return lineage.isEmpty()
          ? lineage
          : through(
              lineage,
              windows.merges() ? Long.MIN_VALUE : windows.closes().applyAsLong(Panes.endOf(timer)));
    }
    List<Arrival> stored =
        held.isEmpty() ? List.of() : partsOf(row).map(held::get).filter(Objects::nonNull).toList();
    // Of two records that fail to meet, the one to blame is that which came second.
    List<Arrival> makers = arriving == null ? stored : List.of(arriving);
    if (rule instanceof TimeRule.InOrder inOrder && inOrder.loss() == TimeRule.Loss.MISMATCH) {
      makers.forEach(maker -> tracing.matched(maker.lineage(), name, maker.input(), row));
    }
    if (!tracing.isTruth()) {
      return makers.isEmpty() ? List.of() : makers.get(0).lineage();
    }
    return through(
        Stream.concat(makers.stream(), stored.stream())
            .distinct()
            .flatMap(it -> it.lineage().stream())
            .toList(),
        Long.MIN_VALUE);
  }

  // Keeping each record's lineage until the next flush would take most of a run's time. One that is
  // ahead of the
  // watermark is hardly ever lost, and if it is, the run is made again.
  private void sum(TimeRule.PartialSums sums, StreamRecord<Object> record, Arrival arrival)
      throws Exception {
    if (hasFlushed) {
      trusted.clear();
      hasFlushed = false;
    }
    if (arrival.lineage().isEmpty()) {
      return;
    }
    long sliceEnd = sums.sliceEnds().of(record, arrival.input());
    if (tracing.trustsPunctual()
        && next != null
        && !next.hasClosed(sliceEnd, Math.max(watermarkMillis, next.watermarkMillis))) {
      trusted.add(sliceEnd);
      return;
    }
    List<Contribution> kept =
        partialSums.computeIfAbsent(
            new TimeRule.Pane(sums.keys().of(record, arrival.input()), sliceEnd),
            first -> new ArrayList<>());
    for (Contribution part : arrival.lineage()) {
      kept.add(
          tracing.isTruth() || next == null
              ? part
              : new Contribution(
                  part.origin().summedAt(next.watermarkMillis),
                  part.operator(),
                  part.closesMillis()));
    }
  }

  private boolean hasClosed(long windowEnd, long millis) {
    return !(rule instanceof TimeRule.Windows windows)
        || windows.closes().applyAsLong(windowEnd) <= millis;
  }

  /** Told by an operator that has no timers, and so no timer service to hear of it. */
  void passing(Watermark watermark) {
    if (rule instanceof TimeRule.PartialSums) {
      advanced(watermark.getTimestamp());
    }
  }

  private void follow(StreamRecord<Object> record, Arrival arrival) throws Exception {
    if (arrival.lineage().isEmpty()) {
      return;
    }
    if (rule instanceof TimeRule.Windows windows) {
      Object key = keyOf(record, arrival.input());
      windows
          .spans()
          .of(record, arrival.input())
          .ifPresent(span -> panes.add(key, span, arrival.lineage()));
    } else {
      held.put(record.getValue(), arrival);
    }
  }

  private void meet(
      TimeRule.Windows windows, StreamRecord<Object> record, int number, OperatorInput input)
      throws Exception {
    TimeRule.Span span = windows.spans().of(record, number).orElse(null);
    long dropped = dropped();
    input.emitRecord(record);
    if (span == null) {
      return;
    }
    // A session that is still open takes a record however old, and one that has closed is split by
    // it.
    Long closed =
        windows.merges()
            ? closedSessions
                .getOrDefault(keyOf(record, number), Collections.emptyNavigableSet())
                .ceiling(span.start())
            : null;
    long deadlineMillis =
        windows
            .closes()
            .applyAsLong(closed == null ? span.firstEnd() : Math.min(closed, span.firstEnd()));
    tracing.met(
        name,
        watermarkMillis,
        deadlineMillis,
        windows.merges()
            ? closed != null || dropped() > dropped
            : deadlineMillis <= watermarkMillis);
  }

  private void meet(
      TimeRule.InOrder inOrder, StreamRecord<Object> record, Arrival arrival, OperatorInput input)
      throws Exception {
    long deadlineMillis = inOrder.deadlines().of(record, arrival.input());
    boolean isBehind = deadlineMillis <= watermarkMillis;
    if (isBehind) {
      held.put(record.getValue(), arrival);
    }
    if (isBehind && inOrder.loss() == TimeRule.Loss.MISMATCH) {
      tracing.suspect(name, arrival.input(), watermarkMillis, deadlineMillis);
      input.emitRecord(record);
    } else {
      long dropped = dropped();
      input.emitRecord(record);
      tracing.met(
          name,
          watermarkMillis,
          deadlineMillis,
          isBehind && (inOrder.loss() == TimeRule.Loss.ALWAYS || dropped() > dropped));
    }
  }

  private long dropped() {
    return setAside + (drops == null ? 0 : drops.getCount());
  }

  private @Nullable Object keyOf(StreamRecord<Object> record, int input) throws Exception {
    if (input == 2) {
      operator.setKeyContextElement2(record);
    } else {
      operator.setKeyContextElement1(record);
    }
    return operator.getCurrentKey();
  }

  private List<Contribution> through(List<Contribution> lineage, long closesMillis) {
    return rule == null
        ? lineage
        : Stream.concat(
                lineage.stream(),
                lineage.stream()
                    .map(Contribution::origin)
                    .distinct()
                    .map(origin -> new Contribution(origin, name, closesMillis)))
            .toList();
  }

  /** A row itself and, if it is one of SQL's that joins two, each of those. */
  private static Stream<Object> partsOf(Object row) {
    return row == null || !row.getClass().getName().endsWith(".JoinedRowData")
        ? Stream.ofNullable(row)
        : Stream.of("row1", "row2")
            .flatMap(side -> PrivateFields.find(row, side).stream())
            .flatMap(OperatorWatch::partsOf);
  }
}
