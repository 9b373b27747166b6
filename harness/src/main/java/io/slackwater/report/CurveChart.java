package io.slackwater.report;

import static java.util.stream.Collectors.joining;

import io.slackwater.analysis.tuning.LagCurve;
import io.slackwater.message.Words;
import io.slackwater.time.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Draws the share that misses its window against the lag, for a terminal. */
final class CurveChart {
  private static final int COLUMNS = 72;
  private static final int ROWS = 8;
  private static final String EIGHTHS = " ▁▂▃▄▅▆▇█";
  private static final int LABEL_WIDTH = 10;

  private final List<LagCurve.Point> curve;
  private final long received;
  private final long longestMillis;
  private final long mostMissed;

  private CurveChart(List<LagCurve.Point> curve, long received) {
    this.curve = curve;
    this.received = received;
    this.longestMillis = curve.get(curve.size() - 1).lagMs();
    this.mostMissed = Math.max(1, received - curve.get(0).accepted());
  }

  /** The chart under its heading, with a caret at {@code markedMillis}. One point makes none. */
  static List<Block> of(List<LagCurve.Point> curve, long received, @Nullable Long markedMillis) {
    return curve.size() < 2
        ? List.of()
        : List.of(
            Block.Style.HEADING.of("Share that misses its window (log scale), by lag"),
            new Block.Code("text", new CurveChart(curve, received).draw(markedMillis)));
  }

  private String draw(@Nullable Long markedMillis) {
    var lines = new ArrayList<String>();
    for (int row = ROWS - 1; row >= 0; row--) {
      var bars = new StringBuilder();
      for (int column = 0; column < COLUMNS; column++) {
        long eighths = Math.round(height(missedAt(lagAt(column))) * ROWS * 8) - row * 8L;
        bars.append(EIGHTHS.charAt((int) Math.max(0, Math.min(8, eighths))));
      }
      String label = row == ROWS - 1 ? Words.percent(mostMissed, received) : row == 0 ? "0%" : "";
      lines.add(" ".repeat(Math.max(0, LABEL_WIDTH - label.length())) + label + " │" + bars);
    }
    var axis = new StringBuilder("─".repeat(COLUMNS));
    if (markedMillis != null) {
      axis.setCharAt(
          IntStream.range(0, COLUMNS)
              .filter(column -> lagAt(column) >= markedMillis)
              .findFirst()
              .orElse(COLUMNS - 1),
          '▲');
    }
    lines.add(" ".repeat(LABEL_WIDTH) + " └" + axis);
    lines.add(
        " ".repeat(LABEL_WIDTH + 2)
            + IntStream.rangeClosed(0, 4).mapToObj(this::tick).collect(joining()));
    return String.join("\n", lines);
  }

  private String tick(int quarter) {
    return String.format(
        "%-" + COLUMNS / 4 + "s",
        Durations.roughly(lagAt(Math.min(COLUMNS - 1, quarter * COLUMNS / 4))));
  }

  // A square-root axis: most of the change comes early, and the tail is long.
  private long lagAt(int column) {
    return Math.round(longestMillis * Math.pow((double) column / (COLUMNS - 1), 2));
  }

  private long missedAt(long lagMillis) {
    return received
        - curve.stream()
            .takeWhile(point -> point.lagMs() <= lagMillis)
            .reduce((earlier, later) -> later)
            .orElseThrow()
            .accepted();
  }

  private double height(long missed) {
    return Math.log1p((double) missed) / Math.log1p((double) mostMissed);
  }
}
