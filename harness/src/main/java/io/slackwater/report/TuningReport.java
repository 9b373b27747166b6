package io.slackwater.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.slackwater.analysis.compare.Comparison;
import io.slackwater.analysis.tuning.Alternative;
import io.slackwater.analysis.tuning.LagCurve;
import io.slackwater.analysis.tuning.Tuning;
import io.slackwater.event.Role;
import io.slackwater.finding.Finding;
import io.slackwater.finding.Verdict;
import io.slackwater.message.Words;
import io.slackwater.replay.TapeSummary;
import io.slackwater.replay.WorstHit;
import io.slackwater.report.Block.Style;
import io.slackwater.report.paste.Snippet;
import io.slackwater.tape.Layout;
import io.slackwater.time.Durations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Renders {@code tune}. Unless it is {@code verbose}, the text leaves out the chart and the lags
 * that were not chosen.
 */
public record TuningReport(Tuning tuning, List<Snippet> settings, boolean verbose)
    implements Report {
  private record WithSettings(
      @JsonUnwrapped Tuning tuning, List<Snippet> settings, List<LagCurve.Point> curve) {}

  @Override
  public Object document() {
    return new WithSettings(tuning, settings, tuning.curve());
  }

  @Override
  public Optional<TapeSummary> tape() {
    return Optional.of(tuning.tape());
  }

  @Override
  public List<Block> page() {
    var page = new ArrayList<Block>();
    page.addAll(Block.of(tuning.conclusion()));
    if (Verdict.blocker(tuning.findings()).isPresent()) {
      return page;
    }
    if (tuning.shortfall() != null) {
      page.addAll(inTheWay(tuning.shortfall()));
    }
    boolean showsAll = verbose || tuning.advised() == null;
    if (showsAll) {
      page.addAll(
          CurveChart.of(
              tuning.curve(),
              tuning.received(),
              tuning.recommended() == null ? null : Long.valueOf(tuning.recommended().lagMs())));
      page.add(candidates());
      page.add(
          Style.FOOTNOTE.of(
              "With %s. Worst is the share accepted in the worst window. Waits run from window end to result. Open is the most windows open at once."
                  .formatted(tuning.window())));
      page.addAll(ways());
    }
    page.addAll(BacklogBlocks.of(tuning.catchUp(), false));
    page.add(Style.HEADING.of("How far to trust it"));
    page.add(
        Style.PARAGRAPH.of(
            Stream.concat(
                    tuning.grounds().stream(),
                    Stream.of(
                        showsAll ? percentileRule() : "",
                        holdout(),
                        confirmation(),
                        showsAll ? "" : "--verbose shows the trade-off by lag."))
                .filter(text -> !text.isEmpty())
                .collect(joining(" "))));
    tuning.warnings().forEach(warning -> page.add(Style.WARNING.of(warning)));
    tuning.findings().stream()
        .filter(finding -> finding.severity() != Finding.Severity.INFO)
        .forEach(
            finding ->
                page.add(
                    Style.WARNING.of(
                        "%s: %s %s"
                            .formatted(finding.code(), finding.message(), finding.advice()))));
    for (Snippet snippet : settings) {
      page.add(Style.HEADING.of(snippet.title()));
      page.add(new Block.Code(Words.of(snippet.language()), snippet.text()));
    }
    return page;
  }

  @Override
  public List<Block> html() {
    Comparison comparison = tuning.comparison();
    Stream<Block> parts =
        IntStream.range(0, comparison.policies().size())
            .filter(
                i ->
                    tuning.goal().isPresentLag(comparison.experiment().policies().get(i).policy())
                        || (tuning.advised() != null
                            && i == tuning.placeOf(tuning.advised().choice())))
            .mapToObj(i -> new CostBlocks(comparison).each(comparison.policies().get(i)))
            .flatMap(List::stream);
    return Stream.of(parts, ways().stream(), BacklogBlocks.of(tuning.catchUp(), true).stream())
        .flatMap(Function.identity())
        .toList();
  }

  @Override
  public Table sheet() {
    return Table.of(rows())
        .plain("lag_ms", row -> row.choice().lagMs())
        .plain("allowed_lateness_ms", row -> row.choice().allowedLatenessMs())
        .text(
            "roles",
            row ->
                Stream.concat(
                        row.roles().stream().map(Words::of),
                        Stream.of("advised").filter(it -> isAdvised(row)))
                    .collect(joining(" ")))
        .plain("accepted", row -> row.choice().accepted())
        .plain("corrected", row -> row.choice().corrected())
        .plain("late", row -> row.choice().late())
        .plain(
            "worst_window_start",
            row -> row.worstWindow() == null ? null : row.worstWindow().start())
        .plain(
            "worst_window_received",
            row -> row.worstWindow() == null ? null : row.worstWindow().received())
        .plain(
            "worst_window_accepted",
            row -> row.worstWindow() == null ? null : row.worstWindow().accepted())
        .plain("wait_median_ms", row -> row.waits() == null ? null : row.waits().medianMs())
        .plain("wait_p99_ms", row -> row.waits() == null ? null : row.waits().p99Ms())
        .plain("corrections", Tuning.Candidate::corrections)
        .plain("peak_open_windows", Tuning.Candidate::peakOpenWindows)
        .build();
  }

  private List<Block> ways() {
    var blocks = new ArrayList<Block>();
    if (tuning.alternatives().size() > 1) {
      blocks.add(Style.HEADING.of("Ways to complete results"));
      blocks.add(alternatives());
    }
    if (tuning.auto() != null) {
      blocks.add(Style.PARAGRAPH.of(tuning.auto().text()));
    }
    return blocks;
  }

  private Table alternatives() {
    return Table.of(tuning.alternatives())
        .text("Setting", Alternative::setting)
        .figure("Accepted", way -> share(way.accepted()))
        .count("Events lost", Alternative::lost)
        .when(tuning.tape().layout().has(Role.VALUE), table -> table.valueLost(Alternative::value))
        .count("Revisions", Alternative::revisions)
        .build();
  }

  private Table candidates() {
    long received = tuning.received();
    boolean corrects =
        tuning.candidates().stream().anyMatch(row -> row.choice().allowedLatenessMs() > 0);
    return Table.of(rows())
        .figure(
            "Lag",
            row ->
                Durations.format(row.choice().lagMs())
                    + (corrects ? " + " + Durations.format(row.choice().allowedLatenessMs()) : ""))
        .figure("Accepted", row -> share(row.choice().accepted()))
        .when(
            tuning.candidates().stream().anyMatch(row -> row.corrections() > 0),
            table ->
                table.figure(
                    "Final",
                    row ->
                        tuning
                            .goal()
                            .endTarget()
                            .percentOf(received - row.choice().lost(), received)))
        .when(
            tuning.tape().layout().has(Role.VALUE),
            table -> table.valueLost(row -> row.choice().value()))
        .figure(
            "Worst",
            row ->
                row.worstWindow() == null
                    ? "100%"
                    : Words.percent(row.worstWindow().accepted(), row.worstWindow().received()))
        .waits(Tuning.Candidate::waits)
        .when(
            tuning.candidates().stream().anyMatch(row -> row.corrections() > 0),
            table -> table.count("Corrections", Tuning.Candidate::corrections))
        .count("Open", Tuning.Candidate::peakOpenWindows)
        .text(
            "Note",
            row ->
                Stream.concat(
                        row.roles().stream().flatMap(TuningReport::label),
                        Stream.of("use this").filter(it -> isAdvised(row)))
                    .collect(joining(", ")))
        .build();
  }

  private String share(long accepted) {
    return tuning.goal().target().percentOf(accepted, tuning.received());
  }

  /** The candidates, and the advised lag among them. */
  private List<Tuning.Candidate> rows() {
    return Stream.concat(
            tuning.candidates().stream(),
            Stream.ofNullable(tuning.advised())
                .filter(it -> tuning.candidates().stream().noneMatch(this::isAdvised)))
        .sorted(Comparator.comparingLong(row -> row.choice().lagMs()))
        .toList();
  }

  private boolean isAdvised(Tuning.Candidate row) {
    return tuning.advised() != null && row.choice().equals(tuning.advised().choice());
  }

  private static Stream<String> label(Tuning.Purpose purpose) {
    return switch (purpose) {
      case RECOMMENDED -> Stream.of("least");
      case ROUNDED -> Stream.empty();
      case MAX_WAIT -> Stream.of("longest allowed");
      case PERCENTILE_RULE -> Stream.of("percentile rule");
    };
  }

  private List<Block> inTheWay(Tuning.Shortfall shortfall) {
    Layout layout = tuning.tape().layout();
    WorstHit.Group group =
        layout.has(Role.SOURCE) ? WorstHit.Group.SOURCE : WorstHit.Group.PARTITION;
    List<WorstHit.Loss> worst = shortfall.inTheWay().in(group, layout);
    if (worst.isEmpty()) {
      return List.of(
          Style.PARAGRAPH.of(
              "To see which sources stand in the way, name their field with --source."));
    }
    return List.of(
        Style.HEADING.of("In the way"),
        Table.of(worst)
            .text(layout.has(Role.SOURCE) ? "Source" : "Partition", WorstHit.Loss::name)
            .count("Late", WorstHit.Loss::late)
            .figure("Of all late", loss -> Words.percent(loss.late(), shortfall.best().late()))
            .build());
  }

  private String percentileRule() {
    Tuning.Choice rule = tuning.percentileRule();
    return "The percentile rule (a lag that covers %s of the disorder) gives %s, and accepts %s."
        .formatted(tuning.goal().target(), Durations.format(rule.lagMs()), share(rule.accepted()));
  }

  private String holdout() {
    Tuning.Holdout holdout = tuning.holdout();
    return holdout == null ? "" : holdout.sentence();
  }

  private String confirmation() {
    Tuning.Confirmation confirmation = tuning.confirmation();
    if (confirmation == null) {
      return tuning.recommended() == null || tuning.precisionMs() == null
          ? ""
          : "The choice was not run on Flink.";
    }
    return confirmation.sentence();
  }
}
