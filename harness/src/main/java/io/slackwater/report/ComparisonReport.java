package io.slackwater.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.slackwater.analysis.PolicyView;
import io.slackwater.analysis.compare.Comparison;
import io.slackwater.analysis.compare.Diff;
import io.slackwater.event.Role;
import io.slackwater.finding.Finding;
import io.slackwater.message.Words;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.WindowOutcome;
import io.slackwater.replay.WorstHit;
import io.slackwater.report.Block.Style;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Renders {@code compare}. */
public record ComparisonReport(Comparison document) implements Report {
  private static final int MOST_WINDOWS = 10;
  private static final int MOST_NAMES = 5;

  @Override
  public List<Block> page() {
    var page = new ArrayList<Block>();
    page.addAll(Block.of(document.conclusion()));
    // A page with a baseline is read on its own, as in a pull request.
    if (document.baseline() != null && document.budget() != null) {
      page.add(
          (document.withinBudget() ? Style.PARAGRAPH : Style.WARNING)
              .of(document.budget().verdict().headline()));
    }
    page.add(policies());
    page.add(Style.FOOTNOTE.of(legend()));
    for (Finding finding : document.findings()) {
      page.add(
          (finding.severity() == Finding.Severity.INFO ? Style.PARAGRAPH : Style.WARNING)
              .of(finding.sentences()));
      Optional.ofNullable(finding.cure()).ifPresent(cure -> page.add(Block.of(cure)));
    }
    document.warnings().forEach(warning -> page.add(Style.WARNING.of(warning)));
    page.addAll(backlog(false));
    var cost = new CostBlocks(document);
    page.addAll(cost.baseline());
    page.addAll(changedWindows());
    page.addAll(document.experiment().basis().each() == null ? worstHit() : cost.each());
    return page;
  }

  @Override
  public List<Block> html() {
    var cost = new CostBlocks(document);
    return Stream.of(cost.each(), cost.baseline(), backlog(true)).flatMap(List::stream).toList();
  }

  private List<Block> backlog(boolean withCharts) {
    return BacklogBlocks.of(
        document.policies(), entry -> entry.policy().name(), Comparison.Entry::catchUp, withCharts);
  }

  @Override
  public Table sheet() {
    if (document.experiment().totalsOnly()) {
      return withPolicy(Table.of(document.policies()), Comparison.Entry::policy)
          .plain("received", entry -> entry.totals().received())
          .plain("accepted", entry -> entry.totals().accepted())
          .plain("corrected", entry -> entry.totals().corrected())
          .plain("late", entry -> entry.totals().late())
          .plain("pending", entry -> entry.totals().pending())
          .when(
              document.policies().get(0).catchUp() != null,
              sheet -> BacklogBlocks.columns(sheet, entry -> requireNonNull(entry.catchUp())))
          .build();
    }
    record Row(PolicyView policy, WindowOutcome window) {}
    Supplier<Stream<Row>> rows =
        () ->
            document.policies().stream()
                .flatMap(
                    entry ->
                        requireNonNull(entry.windows()).stream()
                            .map(window -> new Row(entry.policy(), window)));
    return withPolicy(Table.of(rows), Row::policy)
        .plain("start", row -> row.window().start())
        .plain("end", row -> row.window().end())
        .plain("received", row -> row.window().received())
        .plain("accepted", row -> row.window().accepted())
        .plain("corrected", row -> row.window().corrected())
        .plain("late", row -> row.window().late())
        .plain("published", row -> row.window().published())
        .plain("status", row -> row.window().status())
        .plain("wait_ms", row -> row.window().waitMs())
        .build();
  }

  private static <T> Table.Builder<T> withPolicy(
      Table.Builder<T> sheet, Function<T, PolicyView> policy) {
    return sheet
        .text("policy", row -> policy.apply(row).name())
        .plain("lag_ms", row -> policy.apply(row).lagMs())
        .plain("allowed_lateness_ms", row -> policy.apply(row).allowedLatenessMs());
  }

  private Table policies() {
    return Table.of(document.policies())
        .text(
            "Policy", entry -> entry.policy().name() + (entry.stall() == null ? "" : " (stalled)"))
        .count("Accepted", entry -> entry.totals().accepted())
        .count("Corrected", entry -> entry.totals().corrected())
        .count("Late", entry -> entry.totals().late())
        .when(
            document.experiment().windows().overlaps(),
            table -> table.count("Partly late", entry -> entry.totals().partlyLate()))
        .when(backfills(), table -> table.count("Events lost", entry -> entry.totals().lost()))
        .when(
            document().tape().layout().has(Role.VALUE),
            table -> table.valueLost(entry -> entry.figures().value()))
        .count("Pending", entry -> entry.totals().pending())
        .figure(
            "Complete",
            entry ->
                document
                    .limit()
                    .percentOf(
                        entry.totals().received() - entry.totals().lost(),
                        entry.totals().received() + document().tape().rejected()))
        .when(!document.experiment().totalsOnly(), table -> table.waits(Comparison.Entry::waits))
        .build();
  }

  private boolean backfills() {
    return document.policies().stream().anyMatch(entry -> entry.totals().backfilled() > 0);
  }

  private String legend() {
    Experiment experiment = document.experiment();
    String rules = experiment.rules().mention();
    String pairs =
        experiment.windows().overlaps()
            ? " Counts are of event-window pairs; partly late counts events."
            : "";
    String waits =
        document().tape().snapshot() == null
            ? " Waits need arrival times."
            : " Wait is from window end to result.";
    String meanLags =
        document.policies().stream()
            .map(Comparison.Entry::policy)
            .filter(policy -> policy.auto() != null)
            .limit(1)
            .map(
                policy ->
                    " Under %s, the mean lag is %s."
                        .formatted(policy.name(), Times.span(policy.lagMs())))
            .collect(joining());
    return "With %s%s.%s Complete is accepted plus corrected%s%s.%s%s"
        .formatted(
            document.window(),
            rules,
            pairs,
            backfills() ? " plus backfilled" : "",
            document().tape().rejected() > 0 ? ", out of all records, rejected ones too" : "",
            experiment.totalsOnly() ? "" : waits,
            meanLags);
  }

  private List<Block> changedWindows() {
    record Row(String policy, Diff.WindowChange change) {}
    // Each window once, under the policy that changes it most.
    var rows = new HashMap<Instant, Row>();
    for (Diff diff : document.diffs()) {
      for (Diff.WindowChange change :
          Objects.requireNonNullElse(diff.windows(), List.<Diff.WindowChange>of())) {
        rows.merge(
            change.start(),
            new Row(diff.policy(), change),
            (kept, next) -> next.change().moved() > kept.change().moved() ? next : kept);
      }
    }
    if (rows.isEmpty()) {
      return List.of();
    }
    Times times = Times.of(document().tape());
    Comparator<Row> worstFirst =
        Comparator.<Row>comparingLong(row -> -row.change().moved())
            .thenComparing(row -> row.change().start());
    String shown =
        rows.size() > MOST_WINDOWS
            ? " (%d of %s)".formatted(MOST_WINDOWS, Words.number(rows.size()))
            : "";
    return List.of(
        Style.HEADING.of(
            "Windows that differ from %s, worst first%s"
                .formatted(document.policies().get(0).policy().name(), shown)),
        Table.of(rows.values().stream().sorted(worstFirst).limit(MOST_WINDOWS).toList())
            .text("Window", row -> times.window(row.change().start(), row.change().end()))
            .text("Policy", Row::policy)
            .figure("Accepted", row -> signed(row.change().accepted()))
            .figure("Corrected", row -> signed(row.change().corrected()))
            .figure("Late", row -> signed(row.change().late()))
            .build());
  }

  private List<Block> worstHit() {
    record Row(WorstHit.Group group, WorstHit.Loss loss) {}
    Comparison.Entry worst =
        Collections.max(
            document.policies(), Comparator.comparingLong(entry -> entry.totals().late()));
    WorstHit hit = Objects.requireNonNullElse(worst.worstHit(), WorstHit.NOBODY);
    List<Row> rows =
        Stream.of(WorstHit.Group.KEY, WorstHit.Group.SOURCE)
            .flatMap(
                group ->
                    hit.in(group, document.tape().layout()).stream()
                        .limit(MOST_NAMES)
                        .map(loss -> new Row(group, loss)))
            .toList();
    return rows.isEmpty()
        ? List.of()
        : List.of(
            Style.HEADING.of("Most late events under " + worst.policy().name()),
            Table.of(rows)
                .text("Who", row -> Words.of(row.group()) + " " + row.loss().name())
                .count("Late", row -> row.loss().late())
                .figure(
                    "Of all late", row -> Words.percent(row.loss().late(), worst.totals().late()))
                .build(),
            Style.FOOTNOTE.of(
                "To rank them by their own share, give --each key or --each source."));
  }

  private static String signed(long change) {
    return (change > 0 ? "+" : "") + Words.number(change);
  }
}
