package io.slackwater.report;

import io.slackwater.message.Printable;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sets a page for a terminal, 100 columns wide. */
final class TextPage {
  private static final int WIDTH = 100;
  private static final int NARROWEST_TEXT = "2026-03-01T12:00:00Z".length();
  private static final String GAP = "  ";
  private static final String BOLD = "1";
  private static final String FAINT = "2";
  private static final String YELLOW = "33";
  private static final String PLAIN = "";

  private final Writer out;
  private final boolean colour;

  TextPage(Writer out, boolean colour) {
    this.out = out;
    this.colour = colour;
  }

  void write(List<Block> page) throws IOException {
    Block previous = null;
    for (Block block : page) {
      if (previous != null
          && !(previous instanceof Block.Text above && above.style() == Block.Style.HEADING)
          && !(block instanceof Block.Text own && own.style() == Block.Style.FOOTNOTE)) {
        out.write('\n');
      }
      write(block);
      previous = block;
    }
  }

  private void write(Block block) throws IOException {
    if (block instanceof Block.Text text) {
      switch (text.style()) {
        case HEADLINE, HEADING -> wrap(text.text(), BOLD);
        case PARAGRAPH -> wrap(text.text(), PLAIN);
        case WARNING -> wrap("Warning: " + text.text(), YELLOW);
        case FOOTNOTE -> wrap(text.text(), FAINT);
      }
    } else if (block instanceof Block.Code code) {
      for (String line : code.text().lines().toList()) {
        line(GAP + Printable.of(line), PLAIN);
      }
    } else if (block instanceof CurveChart chart) {
      write(chart.inCharacters());
    } else {
      table((Table) block);
    }
  }

  private void wrap(String text, String style) throws IOException {
    for (String line : Cells.wrap(Printable.of(text), WIDTH)) {
      line(line, style);
    }
  }

  private void table(Table table) throws IOException {
    List<String> headings = table.columns().stream().map(Table.Column::heading).toList();
    int[] widths = new int[headings.size()];
    Stream.concat(Stream.of(headings), table.rows().get())
        .forEach(
            row ->
                Arrays.setAll(
                    widths,
                    i ->
                        Math.max(
                            widths[i], Math.min(WIDTH, Cells.width(Printable.of(row.get(i)))))));
    // Text gives way, widest first, while it can still be read. Figures never do.
    for (int over = Arrays.stream(widths).sum() + GAP.length() * (widths.length - 1) - WIDTH;
        over > 0;
        over--) {
      IntStream.range(0, widths.length)
          .filter(i -> !table.columns().get(i).numeric() && widths[i] > NARROWEST_TEXT)
          .boxed()
          .max(Comparator.comparingInt(i -> widths[i]))
          .ifPresent(widest -> widths[widest]--);
    }
    row(table, headings, widths, FAINT);
    for (Iterator<List<String>> rows = table.rows().get().iterator(); rows.hasNext(); ) {
      row(table, rows.next(), widths, PLAIN);
    }
  }

  private void row(Table table, List<String> cells, int[] widths, String style) throws IOException {
    var row = new StringJoiner(GAP);
    for (int i = 0; i < widths.length; i++) {
      String cell = Cells.cut(Printable.of(cells.get(i)), widths[i]);
      String padding = " ".repeat(widths[i] - Cells.width(cell));
      row.add(table.columns().get(i).numeric() ? padding + cell : cell + padding);
    }
    line(row.toString(), style);
  }

  private void line(String text, String style) throws IOException {
    String line = text.stripTrailing();
    out.write(
        colour && !style.isEmpty() ? "\033[" + style + "m" + line + "\033[0m\n" : line + "\n");
  }
}
