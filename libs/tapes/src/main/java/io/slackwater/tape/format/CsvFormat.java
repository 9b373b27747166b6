package io.slackwater.tape.format;

import io.slackwater.decode.RoleFields;
import io.slackwater.decode.field.Bytes;
import io.slackwater.decode.field.DecimalMark;
import io.slackwater.decode.field.StoredTypes;
import io.slackwater.decode.field.Utf8;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Delimited text, as spreadsheets and databases export it. */
record CsvFormat(String separators) implements Format {
  // Where two fit equally well the first is taken, and a comma may be a decimal mark. The last
  // never occurs, and so reads a file of one column.
  static final String ANY_SEPARATOR = "\t;|,\u001f";

  private static final Pattern EXCEL_HINT = Pattern.compile("\"?sep=([ -~\\t&&[^\"]])\"?");

  @Override
  public boolean recognises(Head head) {
    boolean tabbed = head.lines().stream().allMatch(line -> line.contains("\t"));
    return !head.looksBinary() && (separators.length() > 1 || (tabbed && !head.lines().isEmpty()));
  }

  @Override
  public Dialect open(Head head, Hints hints) {
    CsvTable log = CsvTable.ofLog(head);
    CsvTable table = log == null ? table(head, hints.fields()) : log;
    if (!Utf8.isValid(head.bytes(), 0, table.start())) {
      throw head.input().cannotRead(new CharacterCodingException());
    }
    List<String> numbers = numbers(table, hints.fields());
    DecimalMark mark = hints.decimalMark() == null ? markShownBy(numbers) : hints.decimalMark();
    var notices = new ArrayList<String>();
    if (table.titleLines() > 0) {
      notices.add("Skipped " + Words.count(table.titleLines(), "line") + " above the table.");
    }
    if (mark == DecimalMark.COMMA && hints.decimalMark() == null) {
      notices.add("Reading its numbers with a decimal comma.");
    }
    if (mark == null
        && table.framing().separator() == ';'
        && numbers.stream()
            .anyMatch(number -> number.contains(".") && DecimalMark.isAmbiguous(number))) {
      notices.add(
          "Reading 1.234 with a decimal point. If it groups thousands, give --decimal-mark comma.");
    }
    List<String> columns = table.columns();
    for (String column : new LinkedHashSet<>(columns)) {
      if (hints.fields().bind(column, 1) != null && Collections.frequency(columns, column) > 1) {
        notices.add(
            "Several columns are called " + Printable.quoted(column) + ". Using the first.");
      }
    }
    // Not the table itself, whose rows would stay in memory for each file of a folder.
    CsvFraming framing = table.framing();
    boolean isLog = log != null;
    return new Dialect(
        TextSource.opener(
            framing,
            table.start(),
            decoder -> new CsvRecords(framing, columns, mark, isLog, decoder)),
        1L + Bytes.lineEnds(head.bytes(), 0, table.start()),
        columns,
        marksOf(table, mark, hints.fields()),
        List.of(),
        null,
        null,
        List.of(),
        notices);
  }

  private CsvTable table(Head head, RoleFields fields) {
    Matcher hint = EXCEL_HINT.matcher(head.lines().isEmpty() ? "" : head.lines().get(0));
    if (hint.matches()) {
      int after = head.records(LineFraming.LINES, 0, 1).get(0).next();
      return CsvTable.find(head, after, hint.group(1).charAt(0), fields);
    }
    List<CsvTable> guesses =
        separators.chars().mapToObj(each -> CsvTable.find(head, 0, (char) each, fields)).toList();
    CsvTable best = Collections.max(guesses, Comparator.comparingLong(CsvTable::likelihood));
    // Spaces also stand within names and times, so they separate only where nothing else fits.
    if (best.columns().size() == 1 && !best.namesEventTime()) {
      CsvTable spaced = CsvTable.find(head, 0, ' ', fields);
      boolean regular =
          spaced.rows().stream().allMatch(row -> row.size() == spaced.columns().size());
      return spaced.namesEventTime() && regular ? spaced : best;
    }
    return best;
  }

  private static List<String> numbers(CsvTable table, RoleFields fields) {
    var numbers = new ArrayList<String>();
    for (int i = 0; i < table.columns().size(); i++) {
      int column = i;
      if (CsvRecords.holdsNumbers(
          fields, fields.bindColumn(table.columns().get(column), column + 1))) {
        table.rows().stream()
            .filter(row -> column < row.size())
            .forEach(row -> numbers.add(row.get(column)));
      }
    }
    return numbers;
  }

  /**
   * For a job, whose own types say which columns are numbers. Those with a role are tidied already.
   */
  private static StoredTypes marksOf(
      CsvTable table, @Nullable DecimalMark known, RoleFields fields) {
    DecimalMark mark =
        known == null ? markShownBy(table.rows().stream().flatMap(List::stream).toList()) : known;
    var columns = new HashMap<String, StoredTypes>();
    for (int i = 0; i < table.columns().size(); i++) {
      String name = table.columns().get(i);
      boolean isTidied = CsvRecords.holdsNumbers(fields, fields.bindColumn(name, i + 1));
      columns.put(
          name, new StoredTypes(0, Map.of(), isTidied ? DecimalMark.POINT : mark, Map.of()));
    }
    return new StoredTypes(0, columns);
  }

  private static @Nullable DecimalMark markShownBy(List<String> numbers) {
    List<DecimalMark> shown =
        numbers.stream().map(DecimalMark::shownBy).filter(Objects::nonNull).distinct().toList();
    return shown.size() == 1 ? shown.get(0) : null;
  }
}
