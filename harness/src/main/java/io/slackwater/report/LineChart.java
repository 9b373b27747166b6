package io.slackwater.report;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * Lines over the share of a backlog that has been read. Only HTML has it.
 *
 * @param spelling writes a value of the vertical axis
 */
record LineChart(String label, List<Line> lines, LongFunction<String> spelling) implements Block {
  private static final int TOP = 22;
  private static final int HEIGHT = 150;

  /** {@code style} is a class of the report's style sheets. */
  record Line(String style, List<Long> values) {}

  /** The lines are stretched to the page's width, and the text is not. */
  String svg() {
    long most =
        Math.max(1, lines.stream().flatMap(line -> line.values().stream()).reduce(0L, Math::max));
    return """
        <svg class="chart" height="200" role="img" aria-label="%s"><text y="14">%s</text>\
        <svg y="%d" height="%d" viewBox="0 0 1000 1000" preserveAspectRatio="none" overflow="visible">%s%s</svg>\
        <text y="192">Start of the tape</text><text class="end" x="100%%" y="192">End</text></svg>"""
        .formatted(
            label,
            spelling.apply(most),
            TOP,
            HEIGHT,
            polyline("axis", "0,0 0,1000 1000,1000"),
            lines.stream()
                .map(line -> polyline(line.style(), points(line.values(), most)))
                .collect(joining()));
  }

  private static String points(List<Long> values, long most) {
    return IntStream.range(0, values.size())
        .mapToObj(
            i ->
                1000 * (i + 1) / values.size()
                    + ","
                    + Math.round(1000 - 1000.0 * values.get(i) / most))
        .collect(joining(" ", "0,1000 ", ""));
  }

  private static String polyline(String style, String points) {
    return "<polyline class=\"%s\" vector-effect=\"non-scaling-stroke\" points=\"%s\"/>"
        .formatted(style, points);
  }
}
