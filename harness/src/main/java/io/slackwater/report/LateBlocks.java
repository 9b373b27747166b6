package io.slackwater.report;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.slackwater.analysis.rows.LateSummary;
import io.slackwater.analysis.rows.OutputDiff;
import io.slackwater.analysis.rows.PolicyRows;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.report.Block.Style;
import io.slackwater.rows.LateRecord;
import io.slackwater.rows.Lateness;
import io.slackwater.time.Durations;
import io.slackwater.time.Instants;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A job's late records, and the rows that they spoil. */
final class LateBlocks {

  private static final int ROWS_ON_A_PAGE = 5_000;
  private static final int MOST_CAUSES = 20;
  private static final int MOST_TOTALS = 5;
  private static final int LONGEST_CELL = 60;

  private LateBlocks() {}

  static List<Block> whoIsLate(PolicyRows policy) {
    LateSummary late = policy.late();
    record Line(String by, Lateness.Total total) {}
    List<Line> lines =
        Stream.of(
                Map.entry("table", late.tables()),
                Map.entry("source", late.sources()),
                Map.entry("operator", late.operators()))
            .flatMap(
                by ->
                    by.getValue().stream()
                        .limit(MOST_TOTALS)
                        .map(total -> new Line(by.getKey(), total)))
            .toList();
    return lines.isEmpty()
        ? List.of()
        : List.of(
            Style.HEADING.of("Who is late " + under(policy)),
            Table.of(lines)
                .text("By", Line::by)
                .text("Name", line -> line.total().name())
                .count("Late records", line -> line.total().records())
                .figure(
                    "Share of the late",
                    line -> Words.percent(line.total().records(), late.records()))
                .build(),
            Style.FOOTNOTE.of(
                (late.sources().isEmpty()
                        ? "--source FIELD shows who sends them. "
                        : late.sources().size() > MOST_TOTALS
                            ? "These are the first %d of %s. "
                                .formatted(
                                    MOST_TOTALS, Words.count(late.sources().size(), "source"))
                            : "")
                    + "--late FILE lists every record, and explain --line tells the story of one."));
  }

  /** The first few, for a terminal. */
  static List<Block> worstRows(PolicyRows policy, OutputDiff output) {
    List<OutputDiff.BadRow> rows = output.worst();
    if (rows.isEmpty() || output.takesLateRows()) {
      return List.of();
    }
    Table.Builder<OutputDiff.BadRow> table =
        Table.of(rows).text("Row", row -> Words.of(row.status()));
    for (int i = 0; i < output.fields().size(); i++) {
      int position = i;
      Function<OutputDiff.BadRow, String> cell =
          row -> cell(row.published(), row.truth(), position);
      if (rows.stream()
          .flatMap(row -> Stream.of(row.published(), row.truth()).filter(Objects::nonNull))
          .anyMatch(cells -> cells.get(position) instanceof BigDecimal)) {
        table.figure(output.fields().get(i), cell);
      } else {
        table.text(output.fields().get(i), cell);
      }
    }
    table.when(
        rows.stream().anyMatch(row -> !row.lateRecords().isEmpty()),
        it ->
            it.text(
                "Late records",
                row ->
                    row.lateRecords().isEmpty()
                        ? Table.NO_DATA
                        : row.lateRecords().get(0).place()
                            + (row.lateRecords().size() > 1
                                ? " +" + (row.lateRecords().size() - 1)
                                : "")));
    String note =
        (rows.stream().anyMatch(row -> row.published() == null)
                ? "A missing row shows its true values. "
                : "")
            + rest(rows.size(), output, "--report and --format json list them all.");
    return Stream.concat(
            Stream.of(Style.HEADING.of("Worst rows with " + policy.name()), table.build()),
            Stream.of(note.strip()).filter(it -> !it.isEmpty()).map(Style.FOOTNOTE::of))
        .toList();
  }

  /**
   * Those of every policy, each opening to its records. The policies share the room on the page.
   */
  static List<Block> everyRow(List<PolicyRows> policies, PolicyRows shown, int index) {
    List<PolicyRows> faulty =
        policies.stream()
            .filter(
                it ->
                    !it.outputs().get(index).worst().isEmpty()
                        && !it.outputs().get(index).takesLateRows())
            .toList();
    var blocks =
        new ArrayList<Block>(
            faulty.isEmpty()
                ? List.of()
                : List.of(Style.HEADING.of("The rows that are not right, worst first")));
    for (PolicyRows policy : faulty) {
      OutputDiff output = policy.outputs().get(index);
      List<Block> rows =
          output.faulty().stream()
              .limit(ROWS_ON_A_PAGE / faulty.size())
              .map(row -> folded(output, row))
              .collect(toCollection(ArrayList::new));
      Stream.of(rest(rows.size(), output, "--format json lists them all."))
          .filter(it -> !it.isEmpty())
          .forEach(it -> rows.add(Style.FOOTNOTE.of(it)));
      blocks.add(
          new Block.Fold(
              StringUtils.capitalize(under(policy)) + ", " + output.rows().phrase(),
              policy.equals(shown),
              rows));
    }
    return blocks;
  }

  /** {@code gate north · riders 2, not 7}. */
  static String described(
      List<String> fields,
      @Nullable List<@Nullable Object> published,
      @Nullable List<@Nullable Object> truth) {
    return IntStream.range(0, fields.size())
        .mapToObj(i -> fields.get(i) + " " + cell(published, truth, i))
        .collect(joining(" · "));
  }

  /** Not rounded, since a lag that is a little shorter is not enough. */
  static String neededLag(@Nullable Long millis) {
    return millis == null ? Table.NO_DATA : Durations.format(millis);
  }

  private static Block folded(OutputDiff output, OutputDiff.BadRow row) {
    List<LateRecord> causes = row.lateRecords();
    var inside = new ArrayList<Block>();
    if (causes.isEmpty()) {
      inside.add(Style.FOOTNOTE.of("No record can be tied to this row."));
    } else {
      inside.add(
          Table.of(causes.stream().limit(MOST_CAUSES).toList())
              .text("Late record", it -> it.place().toString())
              .when(
                  causes.stream().anyMatch(it -> it.source() != null),
                  table -> table.text("Source", it -> Objects.requireNonNullElse(it.source(), "")))
              .text(
                  "Event time",
                  it -> it.eventTime() == null ? Table.NO_DATA : Instants.readable(it.eventTime()))
              .text("Lost at", LateRecord::operator)
              .figure("Needed lag", it -> neededLag(it.neededLagMs()))
              .build());
    }
    if (causes.size() > MOST_CAUSES) {
      inside.add(
          Style.FOOTNOTE.of(
              "These are the first %d of %s. --format json lists them all."
                  .formatted(MOST_CAUSES, Words.count(causes.size(), "record"))));
    }
    String status =
        row.published() == null
            ? "Missing, with these true values"
            : StringUtils.capitalize(Words.of(row.status()));
    return new Block.Fold(
        status + ": " + described(output.fields(), row.published(), row.truth()), false, inside);
  }

  private static String rest(int listed, OutputDiff output, String where) {
    return listed == output.faulty().size()
        ? ""
        : "These are the worst %s of %s. %s"
            .formatted(Words.number(listed), Words.count(output.faulty().size(), "row"), where);
  }

  private static String under(PolicyRows policy) {
    return policy.lagMs() == null ? policy.name() : "with " + policy.name();
  }

  private static String cell(
      @Nullable List<@Nullable Object> published,
      @Nullable List<@Nullable Object> truth,
      int position) {
    return Stream.of(published, truth)
        .filter(Objects::nonNull)
        .map(
            cells ->
                cells.get(position) instanceof BigDecimal number
                    ? number.toPlainString()
                    : Printable.shortened(String.valueOf(cells.get(position)), LONGEST_CELL))
        .distinct()
        .collect(joining(", not "));
  }
}
