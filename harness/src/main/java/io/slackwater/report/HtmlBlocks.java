package io.slackwater.report;

import static java.util.stream.Collectors.joining;

import com.samskivert.mustache.Escapers;
import io.slackwater.message.Printable;
import java.util.List;
import java.util.stream.IntStream;

/** Sets a report's blocks as HTML, for a page that has the report's style sheets. */
public final class HtmlBlocks {
  private HtmlBlocks() {}

  public static String of(Report report) {
    return report.html().stream().map(HtmlBlocks::of).collect(joining("\n"));
  }

  private static String of(Block block) {
    if (block instanceof Block.Text text) {
      String element =
          switch (text.style()) {
            case HEADLINE -> "<h1>%s</h1>";
            case HEADING -> "<h3>%s</h3>";
            case PARAGRAPH -> "<p class=\"reading\">%s</p>";
            case WARNING -> "<p class=\"warning\"><b>Take care.</b> %s</p>";
            case FOOTNOTE -> "<p class=\"note\">%s</p>";
          };
      return element.formatted(escaped(text.text()));
    }
    if (block instanceof Block.Fold fold) {
      return "<details%s><summary>%s</summary>%s</details>"
          .formatted(
              fold.open() ? " open" : "",
              escaped(fold.summary()),
              fold.inside().stream().map(HtmlBlocks::of).collect(joining("\n")));
    }
    if (block instanceof Block.Code code) {
      return code.text().lines().map(HtmlBlocks::escaped).collect(joining("\n", "<pre>", "</pre>"));
    }
    if (block instanceof LineChart lines) {
      return lines.svg();
    }
    return block instanceof CurveChart chart ? chart.svg() : table((Table) block);
  }

  private static String table(Table table) {
    List<String> headings = table.columns().stream().map(Table.Column::heading).toList();
    return "<div class=\"scroll\" tabindex=\"0\"><table><thead>%s</thead><tbody>%s</tbody></table></div>"
        .formatted(
            row(table, "th", headings),
            table.rows().get().map(cells -> row(table, "td", cells)).collect(joining()));
  }

  private static String row(Table table, String tag, List<String> cells) {
    return IntStream.range(0, cells.size())
        .mapToObj(
            i ->
                "<%1$s class=\"%2$s\" data-title=\"%3$s\">%4$s</%1$s>"
                    .formatted(
                        tag,
                        table.columns().get(i).numeric() ? "numeric" : "",
                        escaped(table.columns().get(i).heading()),
                        escaped(cells.get(i))))
        .collect(joining("", "<tr>", "</tr>"));
  }

  private static String escaped(String text) {
    return Escapers.HTML.escape(Printable.of(text));
  }
}
