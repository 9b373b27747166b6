package io.slackwater.report;

import io.slackwater.analysis.backlog.CatchUpAdvice;
import io.slackwater.analysis.backlog.CatchUpCost;
import io.slackwater.message.Words;
import io.slackwater.report.Block.Style;
import io.slackwater.time.Durations;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of a page that says what catching up costs. */
final class BacklogBlocks {
  private BacklogBlocks() {}

  /** One line of the table. */
  record Row(String name, CatchUpCost cost) {}

  static List<Block> of(@Nullable CatchUpAdvice advice, boolean withCharts) {
    return advice == null
        ? List.of()
        : of(
            Stream.of(
                    new Row("as given", advice.asGiven()),
                    advice.unaligned().maxDriftMs() == null
                        ? new Row("not aligned", advice.unaligned())
                        : null,
                    new Row("as advised", advice.advised()))
                .filter(Objects::nonNull)
                .toList(),
            withCharts);
  }

  /** Empty if no policy was run as a backlog. */
  static <T> List<Block> of(
      List<T> policies,
      Function<T, String> name,
      Function<T, @Nullable CatchUpCost> cost,
      boolean withCharts) {
    return of(
        policies.stream()
            .flatMap(
                it -> Stream.ofNullable(cost.apply(it)).map(own -> new Row(name.apply(it), own)))
            .toList(),
        withCharts);
  }

  /** Adds its columns to a sheet. */
  static <T> Table.Builder<T> columns(Table.Builder<T> sheet, Function<T, CatchUpCost> cost) {
    return sheet
        .plain("catch_up_lost", row -> cost.apply(row).lost())
        .plain("catch_up_drift_ms", row -> cost.apply(row).driftMs())
        .plain("state_live", row -> cost.apply(row).state().live())
        .plain("state_catch_up", row -> cost.apply(row).state().catchUp())
        .plain("catch_up_duration_ms", row -> cost.apply(row).durationMs());
  }

  private static List<Block> of(List<Row> rows, boolean withCharts) {
    if (rows.isEmpty()) {
      return List.of();
    }
    CatchUpCost first = rows.get(0).cost();
    boolean ofRows = first.unit() == CatchUpCost.Unit.ROWS;
    boolean aligns = rows.stream().anyMatch(row -> row.cost().openingDriftMs() != null);
    var blocks = new ArrayList<Block>();
    blocks.add(Style.HEADING.of("Catching up on the tape as a backlog"));
    blocks.add(
        Table.of(rows)
            .text("Policy", Row::name)
            .count(ofRows ? "Bad rows live" : "Events lost live", row -> row.cost().lostLive())
            .count("Catching up", row -> row.cost().lost())
            .figure("Drift", row -> Durations.roughlyUp(row.cost().driftMs()))
            .when(
                aligns,
                table ->
                    table.figure(
                        "At first",
                        row ->
                            row.cost().openingDriftMs() == null
                                ? Table.NO_DATA
                                : Durations.roughlyUp(row.cost().openingDriftMs())))
            .count("State live", row -> row.cost().state().live())
            .count("Catching up", row -> row.cost().state().catchUp())
            .figure("Takes", row -> Durations.roughly(row.cost().durationMs()))
            .build());
    blocks.add(
        Style.FOOTNOTE.of(
            "Loss and drift are bounds. Drift is how far a partition gets ahead of the slowest%s. State is the most %s held at once. %s%s"
                .formatted(
                    aligns
                        ? "; Flink aligns a reader only once all its partitions have spoken, so it can be more at first"
                        : "",
                    ofRows ? "state entries and timers" : "windows of a key",
                    first.assumed(),
                    first.course().sources().stream()
                            .allMatch(it -> it.hands().equals(List.of(List.of(""))))
                        ? " The tape names no partitions, so it is read as one. Name their field with --partition."
                        : "")));
    if (withCharts) {
      Row worst = Collections.max(rows, Comparator.comparingLong(row -> row.cost().lost()));
      Stream.of(worst, rows.get(rows.size() - 1))
          .filter(row -> row.equals(worst) || !row.cost().course().equals(worst.cost().course()))
          .distinct()
          .forEach(row -> blocks.addAll(charts(row)));
    }
    return blocks;
  }

  private static List<Block> charts(Row row) {
    CatchUpCost.State state = row.cost().state();
    return List.of(
        Style.HEADING.of("Each partition's event time while catching up, " + row.name()),
        new LineChart(
            "Each partition's event time",
            row.cost().course().tracks().stream()
                .map(track -> new LineChart.Line("stairs", track))
                .toList(),
            millis -> Durations.roughly(millis) + " of event time"),
        Style.FOOTNOTE.of(
            "Each line is a partition. It climbs while that is read, and lies flat while it waits. The height between lines is the drift; live, they would all be one."),
        Style.HEADING.of("State, live and catching up, " + row.name()),
        new LineChart(
            "State, live and catching up",
            List.of(
                new LineChart.Line("curve", state.whileCatchingUp().samples()),
                new LineChart.Line("stairs", state.whileLive().samples())),
            Words::number),
        Style.FOOTNOTE.of(
            "The thick line is the state while catching up, and the thin one is the state live."));
  }
}
