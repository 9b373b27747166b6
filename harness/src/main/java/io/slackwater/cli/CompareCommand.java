package io.slackwater.cli;

import static java.util.Objects.requireNonNull;

import io.slackwater.analysis.TapeFields;
import io.slackwater.analysis.compare.Budget;
import io.slackwater.analysis.compare.Comparison;
import io.slackwater.analysis.passes.EngineChoice;
import io.slackwater.analysis.passes.Passes;
import io.slackwater.finding.Finding;
import io.slackwater.message.Paragraphs;
import io.slackwater.policy.Share;
import io.slackwater.replay.Basis;
import io.slackwater.replay.Experiment;
import io.slackwater.report.ComparisonReport;
import io.slackwater.report.Report;
import io.slackwater.report.html.HtmlReport;
import io.slackwater.report.paste.Snippets;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

final class CompareCommand implements Command {
  private static final Key MAX_LATE =
      new Key(
          "max-late",
          "PERCENT",
          "Exit 1 if more than this share is late under any policy, rejects included.");

  private static final Key TOTALS_ONLY =
      Key.toggle("totals-only", "Leave out the windows, the waits and the worst hit.");

  @Override
  public Usage usage() {
    return new Usage(
        "compare",
        "Replay a tape under each policy, and diff the windows against the first.",
        RowCommands.ARGUMENT,
        List.of(
            ScenarioContext.WINDOW_FLAGS,
            ScenarioContext.POLICY_FLAGS,
            new Section(
                "Output",
                List.of(
                    ScenarioContext.FORMAT, ReportFile.KEY, TOTALS_ONLY, ScenarioContext.BASELINE)),
            new Section("Budget", Key.all(List.of(Budget.MAX_LOST, MAX_LATE), Basis.KEYS)),
            ScenarioContext.BACKLOG_FLAGS,
            new Section("Engine", Engines.KEYS),
            RowCommands.FLAGS,
            ScenarioContext.TAPE_FLAGS),
        List.of(
            "slackwater compare scenarios/backfill.yaml --report report.html",
            "slackwater compare orders.jsonl --window 1m --lag 5s,30s --allowed-lateness 0,5m",
            "slackwater compare orders.jsonl --window 1m --lag 0..2m:1s --engine sweep --format csv",
            "slackwater compare job.yaml today.jsonl --baseline last-week.jsonl --max-lost 0.1%",
            "slackwater compare revenue.sql orders.jsonl --lag 1s,30s,2m",
            "slackwater compare scenarios/reprocessing.yaml --catch-up",
            "slackwater compare job.jar orders.jsonl --flink /opt/flink -- --its-own argument"));
  }

  @Override
  public ExitCode run(Invocation invocation) {
    if (RowCommands.applyTo(invocation)) {
      return RowCommands.run(invocation, usage(), RowCommands::compare);
    }
    try (var context = new ScenarioContext(invocation)) {
      Settings settings = context.settings();
      Experiment experiment =
          context
              .experiment()
              .withTotalsOnly(settings.isOn(TOTALS_ONLY))
              .withBasis(Basis.from(settings));
      var limits =
          new Budget.Limits(
              settings.read(MAX_LATE, Share::parse).orElse(null),
              settings.read(Budget.MAX_LOST, Share::parse).orElse(null));
      EngineChoice engines = Engines.of(settings, experiment);
      Optional<ReportFile> html = context.report();
      Consumer<Report> printer = context.printer();

      var backlog = context.backlogIfAsked();
      var found =
          new Passes(context.tape(), experiment, engines)
              .catchingUp(backlog)
              .compare(limits, context.baseline(), html.isPresent());

      Comparison comparison = found.result().result();
      var report = new ComparisonReport(comparison);
      printer.accept(report);
      comparison.findings().stream()
          .filter(Finding::blocks)
          .map(Finding::sentences)
          .forEach(context::note);
      context.warnUnlessOnPage(comparison.warnings());
      boolean agree = Engines.agree(engines, found.result(), invocation.console());
      if (comparison.budget() != null) {
        context.note(Paragraphs.wrapped(comparison.budget().verdict().text()));
      }
      if (html.isPresent()) {
        var snippets = new Snippets(experiment, TapeFields.of(context.tape()), settings);
        html.get()
            .write(
                engines.names(),
                origin ->
                    HtmlReport.of(
                        requireNonNull(found.page()), origin, report, snippets, snippets::of));
      }
      return ExitCode.checkPassed(agree && comparison.withinBudget());
    }
  }
}
