package io.slackwater.engine.flink;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.slackwater.event.Event;
import io.slackwater.ledger.Kind;
import io.slackwater.ledger.Late;
import io.slackwater.ledger.Result;
import io.slackwater.ledger.Revision;
import io.slackwater.window.Totals;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;

/** Sums one policy's results and late events by window. */
final class WindowSums {
  private final Map<TimeWindow, WindowCounts> windows = new HashMap<>();
  private final Set<Session> sessions = new HashSet<>();
  private final boolean namesKeys;

  private record Session(WindowCounts window, String key) {}

  WindowSums(boolean namesKeys) {
    this.namesKeys = namesKeys;
  }

  /** Adds a result in place of those that it supersedes, and returns its window. */
  WindowCounts add(Result<Totals> result) {
    for (Revision<Totals> replaced : result.supersedes()) {
      WindowCounts gone = of(replaced.startMillis(), replaced.endMillis());
      gone.add(replaced, -1);
      sessions.remove(new Session(gone, result.key()));
    }
    WindowCounts window = of(result.revision().startMillis(), result.revision().endMillis());
    window.add(result.revision(), 1);
    noteKey(window, result.key());
    if (result.kind() == Kind.ON_TIME) {
      window.closedByMillis = result.watermarkMillis();
    }
    return window;
  }

  void add(Late<Event> late) {
    WindowCounts window = of(late.startMillis(), late.endMillis());
    noteKey(window, late.key());
    window.late++;
    window.partlyLate += late.partly() && late.first() ? 1 : 0;
  }

  int size() {
    return windows.size();
  }

  /** Leaves out the sessions that others swallowed. */
  Stream<WindowCounts> received() {
    sessions.stream()
        .collect(groupingBy(Session::window, mapping(Session::key, toList())))
        .forEach((window, keys) -> window.sessionKeys = keys.toArray(String[]::new));
    return windows.values().stream().filter(window -> window.fates().received() > 0);
  }

  private void noteKey(WindowCounts window, String key) {
    if (namesKeys && !key.isEmpty()) {
      sessions.add(new Session(window, key));
    }
  }

  private WindowCounts of(long startMillis, long endMillis) {
    return windows.computeIfAbsent(
        new TimeWindow(startMillis, endMillis),
        unused -> {
          var window = new WindowCounts();
          window.startMillis = startMillis;
          window.endMillis = endMillis;
          return window;
        });
  }
}
