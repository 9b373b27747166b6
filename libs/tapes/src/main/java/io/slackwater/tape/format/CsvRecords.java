package io.slackwater.tape.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.slackwater.decode.MessageDecoder;
import io.slackwater.decode.RoleFields;
import io.slackwater.decode.field.Binding;
import io.slackwater.decode.field.Bytes;
import io.slackwater.decode.field.DecimalMark;
import io.slackwater.decode.field.Field;
import io.slackwater.decode.field.Fields;
import io.slackwater.decode.field.Utf8;
import io.slackwater.decode.json.EmbeddedJson;
import io.slackwater.event.Role;
import io.slackwater.message.Printable;
import io.slackwater.message.UnreadableException;
import io.slackwater.message.Words;
import io.slackwater.tape.format.RecordSource.Found;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the rows of a table. */
final class CsvRecords implements RecordParser {
  private static final Pattern TOTALS =
      Pattern.compile("(?:Grand |GRAND )?(?:Totals?|TOTALS?|Sum|SUM):?");
  private static final int LONGEST_NUMBER = 100;

  private record Column(int index, Binding binding, boolean numeric) {}

  private final List<String> names;
  private final @Nullable DecimalMark mark;

  /** In a log, a line that starts with # is a remark, and a dash stands for nothing. */
  private final boolean isLog;

  private final Fields row;
  private final CsvCells cells;
  private final Column[] wanted;

  /** The columns in whose cells a path goes on. */
  private final Map<Integer, EmbeddedJson> entered = new LinkedHashMap<>();

  private final int width;
  private final boolean endsWithTime;
  private final int firstNameLength;
  private int lastCellLength;

  CsvRecords(
      CsvFraming framing,
      List<String> names,
      @Nullable DecimalMark mark,
      boolean isLog,
      MessageDecoder decoder) {
    this.isLog = isLog;
    this.names = names;
    this.mark = mark;
    this.row = decoder.fields();
    this.cells = new CsvCells(framing);
    var columns = new ArrayList<Column>();
    for (int i = 0; i < names.size(); i++) {
      Binding binding = decoder.roles().bindColumn(names.get(i), i + 1);
      if (binding != null) {
        // Of two equal claims the later wins, and the first column should.
        columns.add(0, new Column(i, binding, holdsNumbers(decoder.roles(), binding)));
      }
      if (decoder.roles().leadsOn(names.get(i)) && names.indexOf(names.get(i)) == i) {
        entered.put(i, new EmbeddedJson(row, names.get(i)));
      }
    }
    this.wanted = columns.toArray(Column[]::new);
    this.width = names.size();
    this.endsWithTime =
        wanted.length > 0
            && wanted[0].index() == width - 1
            && !Collections.disjoint(decoder.roles().roles(wanted[0].binding()), Role.TIMES);
    this.firstNameLength = names.isEmpty() ? -1 : names.get(0).getBytes(UTF_8).length;
  }

  static boolean holdsNumbers(RoleFields fields, @Nullable Binding binding) {
    return fields.roles(binding).stream()
        .anyMatch(role -> role == Role.VALUE || Role.TIMES.contains(role));
  }

  @Override
  public Found parse(byte[] bytes, int from, int to, boolean ended) throws UnreadableException {
    Utf8.require(bytes, from, to, ended);
    if (isLog && bytes[from] == '#') {
      requireSameFields(new String(bytes, from, to - from, ISO_8859_1));
      return Found.NOTHING;
    }
    cells.split(bytes, from, to);
    if (cells.isEmptyFrom(0) || isHeaderAgain()) {
      return Found.NOTHING;
    }
    if (!cells.isEmptyFrom(width) || (!ended && cells.count() < width)) {
      throw new UnreadableException(
          "it has %s, and the table has %d."
              .formatted(Words.count(cells.count(), "column"), width));
    }
    row.clear();
    for (Column column : wanted) {
      if (column.index() < cells.count()) {
        offer(column);
      }
    }
    if (!entered.isEmpty()) {
      entered.forEach(this::enter);
    }
    if (endsWithTime && cells.count() == width) {
      requireWholeTime(ended);
    }
    return Found.FIELDS;
  }

  @Override
  public void checkLast() throws UnreadableException {
    if (TOTALS.matcher(cells.text(0)).matches()) {
      throw new UnreadableException("it looks like a spreadsheet's row of totals.");
    }
  }

  @Override
  public byte[] value(byte[] bytes, int from, int to) {
    try {
      parse(bytes, from, to, true);
      List<String> texts = new ArrayList<>(cells.texts());
      for (Column column : wanted) {
        if (column.index() < texts.size()) {
          texts.set(column.index(), tidied(column));
        }
      }
      ObjectNode object = JsonNodeFactory.instance.objectNode();
      for (int i = 0; i < Math.min(width, texts.size()); i++) {
        object.putIfAbsent(names.get(i), object.textNode(texts.get(i)));
      }
      return object.toString().getBytes(UTF_8);
    } catch (UnreadableException e) {
      return Arrays.copyOfRange(bytes, from, to);
    }
  }

  private void enter(int column, EmbeddedJson fields) {
    if (column < cells.count()) {
      fields.add(Arrays.copyOfRange(cells.bytes(), cells.from(column), cells.to(column)));
    }
  }

  private void offer(Column column) throws UnreadableException {
    int from = cells.from(column.index());
    int to = cells.to(column.index());
    if ((isLog && to - from == 1)
        || (column.numeric() ? mayBeLocalNumber(from, to) : mayHaveAccents(from, to))) {
      row.offerText(column.binding(), tidied(column));
    } else {
      row.offer(column.binding(), Field.Kind.SINGLE, cells.bytes(), from, to);
    }
  }

  // macOS stores an accent apart from its letter, and it is the same key.
  private String tidied(Column column) throws UnreadableException {
    String text = cells.text(column.index());
    if (isLog && text.equals("-")) {
      return "";
    }
    return column.numeric()
        ? DecimalMark.plain(text, mark)
        : Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  private boolean mayBeLocalNumber(int from, int to) {
    byte[] bytes = cells.bytes();
    boolean unusual = false;
    for (int i = from; i < to && bytes[i] != ':'; i++) {
      unusual |= bytes[i] < '-' || (bytes[i] == '.' && mark == DecimalMark.COMMA);
    }
    return unusual && to - from <= LONGEST_NUMBER && Bytes.indexOf(bytes, from, to, ':') == to;
  }

  private boolean mayHaveAccents(int from, int to) {
    int bits = 0;
    for (int i = from; i < to; i++) {
      bits |= cells.bytes()[i];
    }
    return bits < 0 && to - from <= Field.MOST_TEXT_BYTES;
  }

  private void requireSameFields(String remark) throws UnreadableException {
    List<String> columns = CsvTable.logColumns(remark);
    if (columns != null && !columns.equals(names)) {
      throw UnreadableException.stoppingTape(
          "the log's fields change here. Split the file at this line, and name both parts.");
    }
  }

  // Joined files repeat their header. In a table that has none, a row 1,2,3 is data.
  private boolean isHeaderAgain() {
    return cells.to(0) == firstNameLength
        && cells.count() == width
        && !names.get(0).equals("1")
        && cells.text(0).equals(names.get(0))
        && cells.texts().equals(names);
  }

  // The start of a time is often a time too, only a very different one.
  private void requireWholeTime(boolean ended) throws UnreadableException {
    int from = cells.from(width - 1);
    int length = Bytes.indexOf(cells.bytes(), from, cells.to(width - 1), '.') - from;
    if (!ended && length < lastCellLength && lastCellLength >= "1767225600".length()) {
      String time = cells.text(width - 1);
      if (time.matches("\\d+|\\d{4}-[\\d: T-]{0,13}")) {
        throw new UnreadableException(
            Printable.quoted(time) + " is shorter than the time above it.");
      }
    }
    lastCellLength = length;
  }
}
