package io.slackwater.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.slackwater.analysis.Conclusion;
import io.slackwater.analysis.Waits;
import io.slackwater.analysis.rows.OutputDiff;
import io.slackwater.analysis.rows.PolicyRows;
import io.slackwater.analysis.rows.RowComparison;
import io.slackwater.analysis.rows.RowTuning;
import io.slackwater.finding.Finding;
import io.slackwater.finding.Terms;
import io.slackwater.message.Paragraphs;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.policy.Share;
import io.slackwater.report.Block.Style;
import io.slackwater.report.paste.JavaSnippets;
import io.slackwater.report.paste.SqlSnippet;
import io.slackwater.rows.TableSummary;
import io.slackwater.time.Durations;
import io.slackwater.time.Instants;
import io.slackwater.time.SqlIntervals;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code compare} or {@code tune} found of a user's query. */
public final class RowsReport implements Report {

  private final Record document;
  private final Conclusion conclusion;
  private final List<TableSummary> tables;
  private final List<PolicyRows> policies;
  private final List<Finding> findings;
  private final List<String> warnings;
  private final @Nullable String vary;
  private final Share limit;

  /** The policy whose worst rows the page shows. */
  private final PolicyRows shown;

  private record Line(PolicyRows policy, OutputDiff output) {}

  public RowsReport(RowComparison found) {
    this(
        found,
        found.conclusion(),
        found.tables(),
        found.policies(),
        found.findings(),
        found.warnings(),
        found.vary(),
        found.budget() == null ? new Share(BigDecimal.ZERO) : found.budget().maxLost(),
        found.shown());
  }

  public RowsReport(RowTuning found) {
    this(
        found,
        found.conclusion(),
        found.tables(),
        found.tried(),
        found.findings(),
        found.warnings(),
        found.vary(),
        found.target(),
        found.shown());
  }

  private RowsReport(
      Record document,
      Conclusion conclusion,
      List<TableSummary> tables,
      List<PolicyRows> policies,
      List<Finding> findings,
      List<String> warnings,
      @Nullable String vary,
      Share limit,
      PolicyRows shown) {
    this.document = document;
    this.conclusion = conclusion;
    this.tables = tables;
    this.policies = policies;
    this.findings = findings;
    this.warnings = warnings;
    this.vary = vary;
    this.limit = limit;
    this.shown = shown;
  }

  @Override
  public Record document() {
    return document;
  }

  @Override
  public List<Block> page() {
    return page(/* standsAlone= */ false);
  }

  @Override
  public List<Block> html() {
    return page(/* standsAlone= */ true);
  }

  private List<Block> page(boolean standsAlone) {
    var page = new ArrayList<>(Block.of(conclusion));
    for (Finding finding : findings) {
      page.add(Block.of(finding));
      Optional.ofNullable(finding.cure()).ifPresent(cure -> page.add(Block.of(cure)));
    }
    warnings.forEach(warning -> page.add(Style.WARNING.of(warning)));
    if (standsAlone && document instanceof RowComparison found && found.budget() != null) {
      page.add(
          (found.withinBudget() ? Style.PARAGRAPH : Style.WARNING)
              .of(found.budget().verdict().headline()));
    }
    if (standsAlone) {
      page.addAll(settings());
      page.add(Style.HEADING.of("The trade-off by lag"));
    }
    for (int i = 0; i < shown.outputs().size(); i++) {
      OutputDiff output = shown.outputs().get(i);
      if (shown.outputs().size() > 1) {
        page.add(Style.HEADING.of(output.name()));
      }
      page.add(counts(i, standsAlone));
      page.add(
          Style.FOOTNOTE.of(
              howToRead(output)
                  + (document instanceof RowTuning tuning && tuning.recommended() != null
                      ? " The search ends at a lag that meets the target, where one within 5% below it does not."
                      : "")));
      if (standsAlone) {
        if (document instanceof RowTuning tuning && !tuning.asWritten().hasSameLag(shown)) {
          page.addAll(totals(tuning.asWritten(), i));
        }
        page.addAll(totals(shown, i));
      }
    }
    page.addAll(
        document instanceof RowTuning tuning
            ? BacklogBlocks.of(tuning.catchUp(), standsAlone)
            : BacklogBlocks.of(policies, PolicyRows::name, PolicyRows::catchUp, standsAlone));
    PolicyRows present = document instanceof RowTuning tuning ? tuning.asWritten() : shown;
    page.addAll(LateBlocks.whoIsLate(present));
    List<PolicyRows> all =
        Stream.concat(
                Stream.of(present).filter(it -> policies.stream().noneMatch(it::hasSameLag)),
                policies.stream())
            .toList();
    for (int i = 0; i < shown.outputs().size(); i++) {
      List<Block> rows =
          standsAlone
              ? LateBlocks.everyRow(
                  all, all.stream().filter(present::hasSameLag).findFirst().orElseThrow(), i)
              : LateBlocks.worstRows(shown, shown.outputs().get(i));
      if (shown.outputs().size() > 1 && !rows.isEmpty()) {
        page.add(Style.HEADING.of(shown.outputs().get(i).name()));
      }
      page.addAll(rows);
    }
    if (!standsAlone) {
      page.addAll(settings());
    }
    page.add(Style.HEADING.of(tables.size() == 1 ? "Tape" : "Tapes"));
    tables.forEach(table -> page.add(Style.FOOTNOTE.of(described(table))));
    return page;
  }

  private List<Block> settings() {
    if (!(document instanceof RowTuning tuning) || tuning.recommended() == null) {
      return List.of();
    }
    Duration lag = Duration.ofMillis(requireNonNull(shown.lagMs()));
    boolean isSql = tuning.terms() == Terms.SQL;
    var blocks = new ArrayList<Block>();
    blocks.add(
        Style.HEADING.of(
            isSql ? "The interval for the WATERMARK clause" : "The lag for the WatermarkStrategy"));
    blocks.add(
        isSql
            ? new Block.Code("sql", SqlIntervals.of(lag))
            : new Block.Code("java", "forBoundedOutOfOrderness(" + Durations.inJava(lag) + ")"));
    if (tuning.catchUp() != null) {
      Duration maxDrift = Duration.ofMillis(tuning.catchUp().maxDriftMs());
      blocks.add(
          Style.HEADING.of(
              isSql
                  ? "The alignment, for the WITH of each table"
                  : "The alignment, for the strategy of each source"));
      blocks.add(
          isSql
              ? new Block.Code("sql", SqlSnippet.alignment(maxDrift))
              : new Block.Code("java", JavaSnippets.alignment(maxDrift)));
      tuning.changes().forEach(change -> blocks.add(Style.PARAGRAPH.of(change + ".")));
    }
    return blocks;
  }

  @Override
  public Table sheet() {
    return Table.of(
            () ->
                policies.stream()
                    .flatMap(it -> it.outputs().stream().map(output -> new Line(it, output))))
        .text("policy", line -> line.policy().name())
        .plain("lag_ms", line -> line.policy().lagMs())
        .text("output", line -> line.output().name())
        .plain("truth", line -> line.output().rows().truth())
        .plain("right", line -> line.output().rows().right())
        .plain("wrong", line -> line.output().rows().wrong())
        .plain("missing", line -> line.output().rows().missing())
        .plain("extra", line -> line.output().rows().extra())
        .plain("pending", line -> line.output().rows().pending())
        .plain("wait_median_ms", line -> waited(line, Waits::medianMs))
        .plain("wait_p99_ms", line -> waited(line, Waits::p99Ms))
        .text("tape_fingerprints", line -> ofTables(TableSummary::fingerprint))
        .text(
            "tape_last_events",
            line ->
                ofTables(
                    table ->
                        table.lastEventTime() == null ? "" : Instants.iso(table.lastEventTime())))
        .when(
            shown.catchUp() != null,
            sheet -> BacklogBlocks.columns(sheet, line -> requireNonNull(line.policy().catchUp())))
        .build();
  }

  private Table counts(int output, boolean hasRoom) {
    List<Line> lines = policies.stream().map(it -> new Line(it, it.outputs().get(output))).toList();
    Table.Builder<Line> table =
        Table.of(lines)
            .text("Policy", line -> line.policy().name() + (hasRoom ? note(line.policy()) : ""))
            .figure(
                "Right",
                line -> limit.percentOf(line.output().rows().right(), line.output().rows().truth()))
            .count("Wrong", line -> line.output().rows().wrong())
            .count("Missing", line -> line.output().rows().missing())
            .count("Extra", line -> line.output().rows().extra())
            .count("Pending", line -> line.output().rows().pending())
            .when(hasRoom, it -> it.count("Late records", line -> line.policy().late().records()))
            .waits(line -> line.output().waits());
    List<OutputDiff.Sum> sums = lines.get(0).output().columns();
    // First those that the conclusion names.
    Stream<Integer> named =
        Stream.of(
                shown,
                document instanceof RowTuning tuning ? tuning.asWritten() : policies.get(0),
                policies.get(policies.size() - 1))
            .map(policy -> policy.outputs().get(output))
            .flatMap(diff -> diff.worstSum().map(diff.columns()::indexOf).stream());
    Stream.concat(named, IntStream.range(0, sums.size()).boxed())
        .distinct()
        .limit(2)
        .sorted()
        .forEach(
            i ->
                table.figure(
                    Printable.shortened(sums.get(i).name(), 16),
                    line ->
                        line.output().rows().truth() == 0
                            ? Table.NO_DATA
                            : line.output().columns().get(i).phrase()));
    return table.build();
  }

  private String note(PolicyRows policy) {
    if (!(document instanceof RowTuning tuning)) {
      return "";
    }
    return policy.equals(tuning.recommended())
        ? " (use this)"
        : policy.hasSameLag(tuning.asWritten()) ? " (as written)" : "";
  }

  private static List<Block> totals(PolicyRows policy, int output) {
    List<OutputDiff.Sum> sums = policy.outputs().get(output).columns();
    return sums.isEmpty()
        ? List.of()
        : List.of(
            Style.HEADING.of("Column totals with " + policy.name()),
            Table.of(sums)
                .text("Column", OutputDiff.Sum::name)
                .figure("Published", sum -> Words.amount(sum.published()))
                .figure("With nothing late", sum -> Words.amount(sum.truth()))
                .figure("Difference", OutputDiff.Sum::phrase)
                .build());
  }

  private String howToRead(OutputDiff output) {
    if (output.takesLateRows()) {
      return "This sink takes the rows that are behind the watermark. They show as extra, and no budget counts them.";
    }
    List<String> key = output.rowKey();
    return "Of the %s that the query gives with nothing late, matched %s. Pending rows came only at the tape's end. Wait is from window end to result.%s"
        .formatted(
            Words.count(output.rows().truth(), "row"),
            key == null
                ? "whole, so a changed row is both missing and extra (see --row-key)"
                : output.byWindow()
                    ? "by key and window"
                    : key.isEmpty() ? "in order" : "by " + String.join(", ", key),
            vary == null ? "" : " The lag is that of " + vary + " alone.");
  }

  static String described(TableSummary table) {
    Instant first = table.firstEventTime();
    Instant last = table.lastEventTime();
    String origin =
        table.files().isEmpty()
            ? Words.count(table.records(), "row") + " from another INSERT"
            : "%s, %s%s (%s)"
                .formatted(
                    Paragraphs.listed(table.files()),
                    Words.count(table.records(), "record"),
                    TapeFooter.also(table.rejected(), "rejected")
                        + (table.truncated() ? ", truncated" : ""),
                    TapeFooter.shortened(table.fingerprint()));
    return "%s: %s.%s"
        .formatted(
            table.name(),
            origin,
            first == null || last == null
                ? ""
                : " Event times run from %s to %s UTC."
                    .formatted(Instants.readable(first), Instants.readable(last)));
  }

  private String ofTables(Function<TableSummary, String> fact) {
    return tables.stream()
        .map(table -> table.name() + "=" + fact.apply(table))
        .collect(joining(" | "));
  }

  private static @Nullable Long waited(Line line, Function<Waits, Long> figure) {
    Waits waits = line.output().waits();
    return waits == null ? null : figure.apply(waits);
  }
}
