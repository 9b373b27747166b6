package io.slackwater.analysis.explain;

import io.slackwater.event.Event;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Trace;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Merges one key's events into sessions, to know the rows behind what Flink published. */
final class KeySessions {
  private final long gapMillis;
  private final long latenessMillis;
  private final NavigableMap<Long, Session> liveByEnd = new TreeMap<>();

  /** An event, and the watermark and arrival clock that it met. */
  record Member(Event event, @Nullable Instant watermark, long nowMillis) {}

  /** A session, or once it has been swallowed, the way to the one that has its rows. */
  static final class Session {
    long startMillis;
    long endMillis;
    List<Member> rows = new ArrayList<>();
    Trace.@Nullable Rise closing;
    private @Nullable Session swallowedBy;

    Session survivor() {
      Session session = this;
      while (session.swallowedBy != null) {
        session = session.swallowedBy;
      }
      return session;
    }
  }

  KeySessions(Experiment experiment) {
    this.gapMillis = experiment.windows().firstEndOf(0);
    this.latenessMillis = experiment.policy().allowedLateness().toMillis();
  }

  /** Adds an event that was not late, and gives its session. */
  Session add(Trace.Step step) {
    long start = step.event().eventTimeMillis();
    long end = start + gapMillis;
    // As in TimeWindow.intersects: windows that only touch merge too.
    List<Session> touched =
        liveByEnd.tailMap(start, true).values().stream()
            .takeWhile(each -> each.startMillis <= end)
            .toList();
    Session merged =
        touched.stream()
            .max(Comparator.comparingInt(each -> each.rows.size()))
            .orElseGet(Session::new);
    long mergedStart = touched.isEmpty() ? start : Math.min(start, touched.get(0).startMillis);
    Session last = touched.isEmpty() ? null : touched.get(touched.size() - 1);
    for (Session each : touched) {
      liveByEnd.remove(each.endMillis);
      if (!each.equals(merged)) {
        merged.rows.addAll(each.rows);
        each.rows = List.of();
        each.swallowedBy = merged;
      }
    }
    boolean extended = last == null || end > last.endMillis;
    merged.closing = last == null || extended ? null : last.closing;
    merged.endMillis = last == null ? end : Math.max(end, last.endMillis);
    merged.startMillis = mergedStart;
    merged.rows.add(new Member(step.event(), step.watermark(), step.nowMillis()));
    liveByEnd.put(merged.endMillis, merged);
    return merged;
  }

  void rose(long closedBeforeMillis, Trace.Rise rise) {
    liveByEnd
        .subMap(closedBeforeMillis, false, rise.closedThroughMillis(), true)
        .values()
        .forEach(each -> each.closing = rise);
    liveByEnd.headMap(rise.closedThroughMillis() - latenessMillis, true).clear();
  }
}
