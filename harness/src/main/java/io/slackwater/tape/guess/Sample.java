package io.slackwater.tape.guess;

import io.slackwater.decode.Field;
import io.slackwater.decode.FieldMapping;
import io.slackwater.decode.KafkaFields;
import io.slackwater.decode.RoleFields;
import io.slackwater.decode.TextEncoding;
import io.slackwater.event.Role;
import io.slackwater.message.Printable;
import io.slackwater.message.UnreadableException;
import io.slackwater.tape.Notices;
import io.slackwater.tape.format.RecordParser;
import io.slackwater.tape.format.TapeFile;
import io.slackwater.tape.format.TextRecords;
import io.slackwater.tape.read.Rejects;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** What the first records of each file hold for each role. */
final class Sample {
  private static final int RECORDS = 1000;
  private static final int LEAST_PER_FILE = 20;
  private static final int MOST_LOOKED_AT = 1_000_000;

  /** A file of nothing but junk is given up on sooner than one of tombstones. */
  private static final int JUNK_WEIGHT = 100;

  private static final int LONGEST_TEXT = 1000;
  private static final int MOST_NAMES = 1000;

  /**
   * One field of one record.
   *
   * @param text empty if it holds nothing
   */
  record Seen(String field, String text, TapeFile file, long line) {
    boolean isEmpty() {
      return text.isEmpty();
    }

    /** Opens a message: {@code orders.csv:2: "6" in "ts"}. */
    String where() {
      return file.at(line) + ": " + Printable.quoted(text) + " in " + Printable.quoted(field);
    }
  }

  private final Map<Role, List<Seen>> seen = new EnumMap<>(Role.class);
  private final List<String> faults = new ArrayList<>();
  private int records;
  private long lookedAt;
  private boolean whole = true;

  Sample(List<TapeFile> files, RoleFields fields) {
    for (TapeFile file : files) {
      int enough = records + Math.max(LEAST_PER_FILE, RECORDS / files.size());
      whole &=
          TextRecords.visit(
              file,
              fields,
              (record, line) -> {
                add(record, file, line);
                return records < enough && ++lookedAt < MOST_LOOKED_AT;
              });
    }
  }

  /** The names of all the fields in the sample, for messages. */
  static List<String> fieldNames(List<TapeFile> files, FieldMapping mapping) {
    var names = new LinkedHashSet<String>();
    Consumer<String> note =
        name -> {
          if (names.size() < MOST_NAMES) {
            names.add(name);
          }
        };
    var unused = new Sample(files, new RoleFields(mapping, note));
    // An object is listed by its members, but a column is a field whatever others are called.
    Set<String> columns =
        files.stream()
            .flatMap(file -> file.dialect().columns().stream())
            .collect(Collectors.toSet());
    return names.stream()
        .filter(name -> !name.isEmpty())
        .filter(
            name ->
                columns.contains(name)
                    || names.stream().noneMatch(other -> other.startsWith(name + ".")))
        .sorted(Comparator.comparing(name -> name.startsWith(KafkaFields.PREFIX)))
        .toList();
  }

  /** How many records had fields. */
  int records() {
    return records;
  }

  /** Whether it is all of the tape. */
  boolean isWhole() {
    return whole;
  }

  /** The first few records that had no fields to give, each with its place. */
  List<String> faults() {
    return faults;
  }

  /** What the field that most often filled this role held; nothing if none ever did. */
  List<Seen> of(Role role) {
    var byField = new LinkedHashMap<String, List<Seen>>();
    for (Seen each : seen.getOrDefault(role, List.of())) {
      byField.computeIfAbsent(each.field(), field -> new ArrayList<>()).add(each);
    }
    return byField.values().stream().max(Comparator.comparingInt(List::size)).orElse(List.of());
  }

  private void add(TextRecords record, TapeFile file, long line) {
    try {
      RecordParser.Found found = record.parse();
      if (found != RecordParser.Found.FIELDS) {
        lookedAt += found == RecordParser.Found.NOTHING ? JUNK_WEIGHT : 0;
        return;
      }
    } catch (UnreadableException e) {
      if (e.stopsTape()) {
        throw Notices.refusal(file.at(line) + ": " + e.reason());
      }
      lookedAt += JUNK_WEIGHT;
      if (faults.size() < Rejects.SHOWN) {
        faults.add(file.at(line) + ": " + record.reason(e));
      }
      return;
    }
    records++;
    for (Role role : Role.values()) {
      Field cell = RoleFields.cell(record.row(), role);
      if (cell.isPresent()) {
        int end = cell.isMissing() ? cell.from() : Math.min(cell.to(), cell.from() + LONGEST_TEXT);
        seen.computeIfAbsent(role, first -> new ArrayList<>())
            .add(
                new Seen(
                    cell.field(), TextEncoding.text(cell.bytes(), cell.from(), end), file, line));
      }
    }
  }
}
