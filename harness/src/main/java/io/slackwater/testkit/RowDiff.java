package io.slackwater.testkit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.slackwater.analysis.rows.RowCounts;
import io.slackwater.analysis.rows.RowMatch;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.builder.ToStringBuilder;
import org.apache.commons.lang3.builder.ToStringStyle;
import org.jspecify.annotations.Nullable;

/** The rows that a job published, against those that it publishes when nothing is late. */
public final class RowDiff<T> {
  private static final int MOST_SHOWN = 10;

  private final RowMatch<T> match;
  private final RowCounts counts;

  RowDiff(RowMatch<T> match, long pending) {
    this.match = match;
    this.counts = RowCounts.of(match, pending);
  }

  /** How many rows equal their truth. */
  public long right() {
    return counts.right();
  }

  /** The published rows that differ from the true row with their key. */
  public List<T> wrong() {
    return rows(RowMatch.Fault.WRONG, RowMatch.Mismatch::published);
  }

  /** The true rows that were not published. */
  public List<T> missing() {
    return rows(RowMatch.Fault.MISSING, RowMatch.Mismatch::truth);
  }

  /** The published rows that the truth lacks. */
  public List<T> extra() {
    return rows(RowMatch.Fault.EXTRA, RowMatch.Mismatch::published);
  }

  /** For people: the counts, and then the rows whose numbers are furthest from the truth's. */
  @Override
  public String toString() {
    record Ranked<R>(RowMatch.Mismatch<R> rows, double distance) {}
    return counts.phrase()
        + "."
        + match.mismatches().stream()
            .map(rows -> new Ranked<>(rows, distance(shown(rows.truth()), shown(rows.published()))))
            .sorted(Comparator.comparingDouble(each -> -each.distance()))
            .limit(MOST_SHOWN)
            .map(each -> described(each.rows()))
            .collect(joining())
        + (counts.faults() > MOST_SHOWN
            ? "\n  and " + Words.number(counts.faults() - MOST_SHOWN) + " more"
            : "");
  }

  RowCounts counts() {
    return counts;
  }

  private List<T> rows(RowMatch.Fault fault, Function<RowMatch.Mismatch<T>, @Nullable T> side) {
    return match.mismatches().stream()
        .filter(rows -> rows.fault() == fault)
        .map(rows -> requireNonNull(side.apply(rows)))
        .toList();
  }

  private static String described(RowMatch.Mismatch<?> rows) {
    String truth = Printable.shortened(shown(rows.truth()), 300);
    String published = Printable.shortened(shown(rows.published()), 300);
    return switch (rows.fault()) {
      case WRONG -> "\n  wrong    " + published + "\n    truth  " + truth;
      case MISSING -> "\n  missing  " + truth;
      case EXTRA -> "\n  extra    " + published;
    };
  }

  /** From 0 to 1: how far the numbers in two rows' texts are apart. A lone row is furthest. */
  private static double distance(String truth, String published) {
    double[] expected = numbers(truth);
    double[] found = numbers(published);
    return expected.length != found.length
        ? 1
        : IntStream.range(0, found.length)
            .filter(i -> expected[i] != found[i])
            .mapToDouble(i -> Math.abs(expected[i] - found[i]) / Math.max(expected[i], found[i]))
            .max()
            .orElse(0);
  }

  private static double[] numbers(String text) {
    return Pattern.compile("\\d{1,30}(?:\\.\\d+)?")
        .matcher(text)
        .results()
        .mapToDouble(it -> Double.parseDouble(it.group()))
        .toArray();
  }

  private static String shown(@Nullable Object row) {
    if (row == null) {
      return "";
    }
    boolean saysNothing = row.toString().startsWith(row.getClass().getName() + "@");
    return saysNothing
        ? ToStringBuilder.reflectionToString(row, ToStringStyle.SHORT_PREFIX_STYLE)
        : row.toString();
  }
}
