package io.slackwater.report;

import static java.util.stream.Collectors.joining;

import io.slackwater.analysis.tuning.LagCurve;
import io.slackwater.message.Words;
import io.slackwater.time.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Draws the share that misses its window against the lag, in characters or as SVG. */
final class CurveChart implements Block {
  private static final int COLUMNS = 72;
  private static final int ROWS = 8;
  private static final String EIGHTHS = " ▁▂▃▄▅▆▇█";
  private static final int LABEL_WIDTH = 10;

  private final List<LagCurve.Point> curve;
  private final long received;
  private final long longestMillis;
  private final long mostMissed;
  private final int markedColumn;

  private CurveChart(List<LagCurve.Point> curve, long received, @Nullable Long markedMillis) {
    this.curve = curve;
    this.received = received;
    this.longestMillis = curve.get(curve.size() - 1).lagMs();
    this.mostMissed = Math.max(1, received - curve.get(0).accepted());
    this.markedColumn =
        markedMillis == null
            ? -1
            : IntStream.range(0, COLUMNS)
                .filter(column -> lagAt(column) >= markedMillis)
                .findFirst()
                .orElse(COLUMNS - 1);
  }

  /** The chart under its heading, with a caret at {@code markedMillis}. One point makes none. */
  static List<Block> of(List<LagCurve.Point> curve, long received, @Nullable Long markedMillis) {
    return curve.size() < 2
        ? List.of()
        : List.of(
            Block.Style.HEADING.of("Share that misses its window (log scale), by lag"),
            new CurveChart(curve, received, markedMillis));
  }

  /** Its widths are percentages, so that the text keeps its size on any screen. */
  String svg() {
    var svg =
        new StringBuilder(
            "<svg class=\"chart\" height=\"200\" role=\"img\" aria-label=\"The share that misses its window, by lag\">");
    double width = 100.0 / COLUMNS;
    for (int column = 0; column < COLUMNS; column++) {
      long missed = missedAt(lagAt(column));
      double height = Math.max(1, 150 * height(missed));
      String reading = Words.percent(missed, received) + " at " + Durations.roughly(lagAt(column));
      svg.append(
          String.format(
              Locale.ROOT,
              "<rect class=\"missed\" x=\"%.2f%%\" y=\"%.1f\" width=\"%.2f%%\" height=\"%.1f\"><title>%s</title></rect>",
              column * width,
              174 - height,
              0.8 * width,
              height,
              reading));
      if (column == markedColumn) {
        svg.append(
            String.format(
                Locale.ROOT,
                "<line class=\"target\" x1=\"%1$.2f%%\" x2=\"%1$.2f%%\" y1=\"18\" y2=\"178\"/>",
                column * width));
      }
      if (column == 0) {
        svg.append("<text y=\"14\">" + reading + "</text>");
      }
      if (column % (COLUMNS / 4) == 0) {
        svg.append(
            "<text x=\"%d%%\" y=\"192\">%s</text>"
                .formatted(100 * column / COLUMNS, Durations.roughly(lagAt(column))));
      }
    }
    return svg
        + "</svg><p class=\"note\">Further right, results come later, and fewer events miss them. The dashed line is the least lag that meets the target.</p>";
  }

  Block.Code inCharacters() {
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
    if (markedColumn >= 0) {
      axis.setCharAt(markedColumn, '▲');
    }
    lines.add(" ".repeat(LABEL_WIDTH) + " └" + axis);
    lines.add(
        " ".repeat(LABEL_WIDTH + 2)
            + IntStream.rangeClosed(0, 4).mapToObj(this::tick).collect(joining()));
    return new Block.Code("text", String.join("\n", lines));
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
