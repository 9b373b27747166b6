package io.slackwater.analysis.rows;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.slackwater.analysis.Waits;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.policy.Share;
import io.slackwater.rows.LateRecord;
import io.slackwater.rows.Lateness;
import io.slackwater.rows.OutputRows;
import io.slackwater.rows.RowCounts;
import io.slackwater.rows.RowMatch;
import io.slackwater.rows.TapeRecord;
import io.slackwater.rows.Truth;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One output of one run, beside its truth.
 *
 * @param fields the names of all its columns, in the order of a row's cells
 * @param rowKey those by which rows were matched; null if they were matched whole
 * @param byWindow whether the key and window that Flink gave each row count too
 * @param columns the sum of each one that is an amount
 * @param faulty every row that is not right, first those that change the sums most
 * @param worstPart null unless a value is measured, or each part
 * @param takesLateRows whether its rows are the late ones, which other outputs' faults already
 *     count
 */
public record OutputDiff(
    String name,
    List<String> fields,
    @Nullable List<String> rowKey,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean byWindow,
    RowCounts rows,
    List<Sum> columns,
    @Nullable Waits waits,
    @JsonIgnore List<BadRow> faulty,
    @JsonInclude(JsonInclude.Include.NON_NULL) RowBasis.@Nullable Part worstPart,
    @JsonIgnore RowBasis basis,
    @JsonIgnore Map<String, BigDecimal> wholes,
    @JsonIgnore boolean takesLateRows) {

  private static final int MOST_WORST = 10;

  /** A column's sum. */
  public record Sum(String name, BigDecimal truth, BigDecimal published) {
    /** How far off it is, as a share of the truth. */
    double error() {
      return truth.signum() == 0
          ? 0
          : Math.abs(published.subtract(truth).doubleValue() / truth.doubleValue());
    }

    /** {@code 8.2% low}. */
    public String phrase() {
      BigDecimal off = published.subtract(truth);
      String size =
          truth.signum() == 0 ? Words.amount(off.abs()) : Words.percent(off.abs(), truth.abs());
      return off.signum() == 0 ? "right" : size + (off.signum() < 0 ? " low" : " high");
    }
  }

  /**
   * The cells of a row that is not right. The side that lacks the row is null.
   *
   * @param lateRecords the late records that are part of the true row
   */
  public record BadRow(
      RowMatch.Fault status,
      @Nullable List<@Nullable Object> truth,
      @Nullable List<@Nullable Object> published,
      @JsonIgnore List<LateRecord> lateRecords) {
    @JsonProperty
    List<TapeRecord> causes() {
      return lateRecords.stream().map(LateRecord::place).toList();
    }

    List<@Nullable Object> cells() {
      return requireNonNull(truth == null ? published : truth);
    }
  }

  static OutputDiff of(Truth expected, OutputRows published, Lateness lateness, RowBasis given) {
    OutputRows truth = expected.output();
    List<Integer> key = expected.key();
    RowMatch<OutputRows.Row> match =
        RowMatch.of(
            truth.rows(),
            published.rows(),
            List.of(row -> Arrays.asList(row.cells(), row.window())),
            key == null ? null : row -> Arrays.asList(row.cellsAt(key), row.window()));
    List<String> fields = truth.columns().stream().map(OutputRows.Column::name).toList();
    var sums = new LinkedHashMap<Integer, Sum>();
    for (int i = 0; i < fields.size(); i++) {
      if (truth.columns().get(i).isAmount() && (key == null || !key.contains(i))) {
        sums.put(i, new Sum(fields.get(i), sum(truth, i), sum(published, i)));
      }
    }
    record Ranked(RowMatch.Mismatch<OutputRows.Row> rows, double weight) {}
    List<BadRow> worst =
        match.mismatches().stream()
            .map(rows -> new Ranked(rows, weight(rows, sums)))
            .sorted(Comparator.comparingDouble(each -> -each.weight()))
            .map(Ranked::rows)
            .map(
                rows ->
                    new BadRow(
                        rows.fault(),
                        cells(rows.truth()),
                        cells(rows.published()),
                        rows.truth() == null
                            ? List.of()
                            : lateness.causesOf(rows.truth().lineage())))
            .toList();
    RowBasis basis = given.in(fields);
    Map<String, BigDecimal> wholes =
        basis.equals(RowBasis.ROWS) ? Map.of() : basis.wholes(fields, truth.rows());
    return new OutputDiff(
        truth.name(),
        fields,
        key == null ? null : key.stream().map(fields::get).toList(),
        truth.rows().stream().anyMatch(row -> row.window() != null),
        RowCounts.of(match, published.rows().stream().filter(OutputRows.Row::pending).count()),
        List.copyOf(sums.values()),
        Waits.of(published.waitsMillis().longStream()),
        worst,
        basis.equals(RowBasis.ROWS) ? null : basis.worst(fields, wholes, worst, row -> 1),
        basis,
        wholes,
        expected.takesLateRows());
  }

  @JsonProperty
  public List<BadRow> worst() {
    return faulty.subList(0, Math.min(MOST_WORST, faulty.size()));
  }

  @JsonProperty
  List<BadRow> rest() {
    return faulty.subList(worst().size(), faulty.size());
  }

  boolean meets(Share target) {
    return worstPart == null ? rows.meets(target) : isWithin(target.complement());
  }

  boolean isWithin(Share budget) {
    return worstPart == null
        ? rows.faults() <= budget.mostOf(rows.truth())
        : !budget.isPassedBy(worstPart.off(), worstPart.whole());
  }

  /**
   * Whether the needed lags of its causes promise that it meets the target with a lag that is so
   * much longer.
   */
  boolean wouldMeet(Share target, long longerMillis) {
    if (worstPart == null) {
      return faulty.stream()
              .filter(row -> Lateness.shareStillLate(row.lateRecords(), longerMillis) > 0)
              .count()
          <= target.complement().mostOf(rows.truth());
    }
    RowBasis.Part left =
        basis.worst(
            fields,
            wholes,
            faulty,
            row -> {
              double share = Lateness.shareStillLate(row.lateRecords(), longerMillis);
              return basis.value() == null ? Math.ceil(share) : share;
            });
    return !target.complement().isPassedBy(left.off(), left.whole());
  }

  /**
   * {@code At worst, for shop s3, 2.1% of revenue is off.} Empty where only rows are counted, over
   * the whole output.
   */
  Optional<String> partSentence() {
    return Optional.ofNullable(worstPart)
        .filter(part -> part.off().signum() > 0)
        .map(
            part ->
                "%s, %s %s off."
                    .formatted(
                        part.name() == null
                            ? "Row by row"
                            : "At worst, for "
                                + basis.each()
                                + " "
                                + Printable.name(part.name(), 40),
                        part.whole().signum() == 0
                            ? Words.amount(part.off())
                            : Words.percent(part.off(), part.whole()),
                        basis.value() == null ? "of the rows are" : "of " + basis.value() + " is"));
  }

  /** The amount that is furthest off, if any is. */
  public Optional<Sum> worstSum() {
    return columns.stream()
        .filter(sum -> sum.error() > 0)
        .max(Comparator.comparingDouble(Sum::error));
  }

  private static double weight(RowMatch.Mismatch<OutputRows.Row> rows, Map<Integer, Sum> sums) {
    return sums.entrySet().stream()
        .mapToDouble(
            column ->
                Math.abs(
                        number(rows.truth(), column.getKey())
                            - number(rows.published(), column.getKey()))
                    / Math.max(Double.MIN_NORMAL, column.getValue().truth().abs().doubleValue()))
        .sum();
  }

  private static double number(OutputRows.@Nullable Row row, int position) {
    return row == null ? 0 : row.number(position).doubleValue();
  }

  private static @Nullable List<@Nullable Object> cells(OutputRows.@Nullable Row row) {
    return row == null ? null : row.cells();
  }

  private static BigDecimal sum(OutputRows output, int position) {
    return output.rows().stream()
        .map(row -> row.number(position))
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
