package io.slackwater.report;

import static java.util.stream.Collectors.joining;

import io.slackwater.message.Printable;
import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sets a page as GitHub-flavoured Markdown. */
final class MarkdownPage {
  private static final Pattern MARKUP =
      Pattern.compile(
          "[\\\\`*_\\[\\]<>|~&#$!@]|:(?=//|[a-z][\\w+-]*:)|(?<=www)\\.|^[-+]|(?<=^\\d{1,9})[.)](?= )");

  private final Writer out;

  MarkdownPage(Writer out) {
    this.out = out;
  }

  void write(List<Block> page) throws IOException {
    for (int i = 0; i < page.size(); i++) {
      out.write(i == 0 ? "" : "\n");
      write(page.get(i));
    }
  }

  private void write(Block block) throws IOException {
    if (block instanceof Block.Text text) {
      String mark =
          switch (text.style()) {
            case HEADLINE -> "## ";
            case HEADING -> "### ";
            case WARNING -> "> **Warning:** ";
            case PARAGRAPH, FOOTNOTE -> "";
          };
      out.write(mark + escaped(text.text()) + "\n");
    } else if (block instanceof Block.Code code) {
      String text = code.text().lines().map(Printable::of).collect(joining("\n"));
      int longestRun =
          Pattern.compile("`+")
              .matcher(text)
              .results()
              .mapToInt(run -> run.group().length())
              .max()
              .orElse(0);
      String fence = "`".repeat(Math.max(3, longestRun + 1));
      out.write(fence + code.language() + "\n" + text + "\n" + fence + "\n");
    } else if (block instanceof CurveChart chart) {
      write(chart.inCharacters());
    } else {
      table((Table) block);
    }
  }

  private void table(Table table) throws IOException {
    List<Table.Column> columns = table.columns();
    row(columns.stream().map(column -> escaped(column.heading())));
    row(columns.stream().map(column -> column.numeric() ? "---:" : "---"));
    for (Iterator<List<String>> rows = table.rows().get().iterator(); rows.hasNext(); ) {
      List<String> cells = rows.next();
      row(
          IntStream.range(0, cells.size())
              .mapToObj(i -> columns.get(i).numeric() ? cells.get(i) : escaped(cells.get(i))));
    }
  }

  private void row(Stream<String> cells) throws IOException {
    out.write(cells.collect(joining(" | ", "| ", " |\n")));
  }

  private static String escaped(String text) {
    return MARKUP.matcher(Printable.of(text)).replaceAll("\\\\$0");
  }
}
