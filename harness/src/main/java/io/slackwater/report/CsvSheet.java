package io.slackwater.report;

import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.slackwater.message.Printable;
import io.slackwater.replay.TapeSummary;
import io.slackwater.time.Instants;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a table as CSV, with columns that say what data it rests on. */
final class CsvSheet {
  private static final List<String> TAPE_COLUMNS =
      List.of("tape_fingerprint", "tape_first_event", "tape_last_event", "feeds_newest_event");
  private static final int LONGEST_REPEATED = 500;

  private CsvSheet() {}

  static void write(Table table, @Nullable TapeSummary tape, Writer out) throws IOException {
    CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
    csv.writeRecord(
        Stream.concat(
                table.columns().stream().map(Table.Column::heading),
                TAPE_COLUMNS.stream().filter(unused -> tape != null))
            .toList());
    String feeds =
        tape == null
            ? ""
            : asText(tape.feeds().stream().map(CsvSheet::newest).collect(joining(" | ")));
    Iterator<List<String>> rows = table.rows().get().iterator();
    if (!rows.hasNext()) {
      // Even an empty result says how old its data is.
      rows = List.of(Collections.nCopies(table.columns().size(), "")).iterator();
    }
    while (rows.hasNext()) {
      var cells = new ArrayList<>(rows.next());
      for (int i = 0; i < cells.size(); i++) {
        cells.set(i, table.columns().get(i).numeric() ? cells.get(i) : asText(cells.get(i)));
      }
      if (tape != null) {
        cells.addAll(
            List.of(
                tape.fingerprint(),
                Instants.iso(tape.firstEventTime()),
                Instants.iso(tape.lastEventTime()),
                feeds));
      }
      csv.writeRecord(cells);
      feeds = feeds.length() > LONGEST_REPEATED ? "" : feeds;
    }
    csv.flush();
  }

  private static String newest(TapeSummary.Feed feed) {
    return feed.name() + "=" + (feed.newestEvent() == null ? "" : Instants.iso(feed.newestEvent()));
  }

  /**
   * A spreadsheet runs a cell that opens with one of these signs, unless an apostrophe comes first.
   * In many locales it also starts a new cell at a semicolon.
   */
  private static String asText(String cell) {
    return Printable.of(cell).replaceAll("(^|;)(?=[\\s\"]*[=+\\-@])", "$1'");
  }
}
