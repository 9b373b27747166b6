package io.slackwater.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.stream.Stream;

/** The ways to print a report. */
public enum Format {
  TEXT,
  JSON,
  CSV,
  MARKDOWN;

  public void write(Report report, OutputStream out, boolean colour) throws IOException {
    Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    switch (this) {
      case TEXT -> new TextPage(writer, colour).write(pageOf(report));
      case JSON -> Json.write(report.document(), writer);
      case CSV -> CsvSheet.write(report.sheet(), report.tape().orElse(null), writer);
      case MARKDOWN -> new MarkdownPage(writer).write(pageOf(report));
    }
    writer.flush();
  }

  private static List<Block> pageOf(Report report) {
    return Stream.concat(
            report.page().stream(),
            report.tape().stream().map(TapeFooter::of).flatMap(List::stream))
        .toList();
  }
}
