package io.slackwater.analysis.rows;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.slackwater.message.Printable;
import io.slackwater.replay.rows.OutputRows;
import io.slackwater.replay.rows.RowReplay;
import io.slackwater.replay.rows.TableSummary;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query's outputs under one lag, each beside its truth.
 *
 * @param lagMs null if the query ran as written, and its tables' lags differ or are not fixed
 * @param stalled whether its rows came mostly at the tape's end, since a partition went silent
 */
public record PolicyRows(
    String name, @Nullable Long lagMs, boolean stalled, List<OutputDiff> outputs) {
  public boolean hasSameLag(PolicyRows other) {
    return Objects.equals(lagMs, other.lagMs);
  }

  /** {@code lag} is null for the query as written. */
  static PolicyRows of(RowReplay query, List<OutputRows> truth, @Nullable Duration lag) {
    List<OutputRows> published = query.run(lag);
    List<OutputDiff> outputs =
        IntStream.range(0, truth.size())
            .mapToObj(i -> OutputDiff.of(truth.get(i), published.get(i)))
            .toList();
    Long lagMs = lag == null ? writtenLag(query) : Long.valueOf(lag.toMillis());
    return new PolicyRows(
        lagMs == null ? "as written" : "lag " + Durations.format(lagMs),
        lagMs,
        outputs.stream().anyMatch(output -> output.rows().mostlyPending())
            && query.tables().stream().anyMatch(table -> table.silentPartition() != null),
        outputs);
  }

  /** The output with the greatest share of faults. */
  public OutputDiff worstOutput() {
    return Collections.max(
        outputs,
        Comparator.comparingDouble(
            it -> (double) it.rows().faults() / Math.max(1, it.rows().truth())));
  }

  /** {@code With lag 1s, 7 of 137 rows are wrong or missing, and total is 8.2% low.} */
  String sentence() {
    return sentence(false);
  }

  String sentence(boolean asWritten) {
    OutputDiff worst = worstOutput();
    boolean several = outputs.size() > 1;
    String rows =
        several && worst.rows().faults() == 0
            ? "every row of the " + outputs.size() + " outputs is right"
            : worst.rows().phrase() + (several ? " in " + worst.name() : "");
    return (lagMs == null ? "As written" : (asWritten ? "As written, with " : "With ") + name)
        + ", "
        + rows
        + worst.worstSum().map(sum -> ", and " + sum.name() + " is " + sum.phrase()).orElse("")
        + ".";
  }

  /** Why its figures may say less than they seem to. */
  Stream<String> warnings(List<TableSummary> tables) {
    return outputs.stream()
        .flatMap(
            output -> {
              if (output.rows().truth() == 0) {
                return Stream.of(
                    output.name()
                        + " has no rows, even with nothing late. Do the tape's fields have the names of the table's columns?");
              }
              String cause =
                  tables.stream()
                      .filter(table -> table.silentPartition() != null)
                      .findFirst()
                      .map(
                          table ->
                              "Partition %s of %s went silent and stalled the watermark. Try 'scan.watermark.idle-timeout' in its options."
                                  .formatted(
                                      Printable.shortened(
                                          requireNonNull(table.silentPartition()), 40),
                                      table.name()))
                      .orElse("A longer tape would say more.");
              return Stream.of(
                      "With %s, most rows of %s come only because the tape ends. %s"
                          .formatted(name, output.name(), cause))
                  .filter(unused -> output.rows().mostlyPending());
            });
  }

  private static @Nullable Long writtenLag(RowReplay query) {
    Set<Long> lags =
        query.tables().stream()
            .filter(
                table ->
                    query.varied() == null
                        ? table.firstEventTime() != null
                        : table.name().equals(query.varied()))
            .map(table -> Objects.requireNonNullElse(table.lagMs(), -1L))
            .collect(toSet());
    return lags.size() == 1 && !lags.contains(-1L) ? lags.iterator().next() : null;
  }
}
