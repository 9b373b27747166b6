package io.slackwater.cli;

import io.slackwater.analysis.Share;
import io.slackwater.analysis.compare.Comparison;
import io.slackwater.analysis.compare.Disagreement;
import io.slackwater.files.OutputFile;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.TapeDriver;
import io.slackwater.report.ComparisonReport;
import io.slackwater.report.Report;
import io.slackwater.report.html.model.Pages;
import io.slackwater.settings.Key;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

final class CompareCommand implements Command {
  private static final Key MAX_LATE =
      new Key("max-late", "PERCENT", "Exit 1 if any policy has more than this share late.");
  private static final Key TOTALS_ONLY =
      Key.toggle("totals-only", "Leave out the windows, the waits and the worst hit.");

  @Override
  public Usage usage() {
    return new Usage(
        "compare",
        "Replay a tape under each policy, and diff the windows against the first.",
        ScenarioContext.ARGUMENT,
        List.of(
            ScenarioContext.WINDOW_FLAGS,
            ScenarioContext.POLICY_FLAGS,
            new Section(
                "Output", List.of(ScenarioContext.FORMAT, ReportFile.KEY, TOTALS_ONLY, MAX_LATE)),
            new Section("Engine", Engines.KEYS),
            ScenarioContext.TAPE_FLAGS),
        List.of(
            "slackwater compare scenarios/backfill.yaml --report report.html",
            "slackwater compare orders.jsonl --window 1m --lag 5s,30s --allowed-lateness 0,5m",
            "slackwater compare orders.jsonl --window 1m --lag 0..2m:1s --engine sweep --format csv",
            "slackwater compare job.yaml today.jsonl --max-late 0.1%"));
  }

  @Override
  public ExitCode run(Invocation invocation) {
    try (var context = new ScenarioContext(invocation)) {
      Experiment experiment =
          context.experiment().withTotalsOnly(context.settings().isOn(TOTALS_ONLY));
      Optional<Share> maxLate = context.settings().read(MAX_LATE, Share::parse);
      Engines engines = Engines.of(context.settings(), experiment);
      Optional<OutputFile> html = context.output(ReportFile.KEY);
      Consumer<Report> printer = context.printer();

      var tape =
          new TapeDriver(html.isPresent() ? context.spooledTape() : context.tape(), experiment);
      Engine analyst = Engines.forAnalysis(experiment).main();
      Optional<ReportFile> report =
          html.map(
              file ->
                  new ReportFile(file, new Pages(analyst, tape, experiment), context, invocation));
      // The witness asks first, and so shares the main engine's pass.
      var witnessed = engines.witness().map(witness -> witness.compare(tape, experiment));
      List<Outcome> outcomes = tape.await(engines.main().compare(tape, experiment));
      Comparison comparison = Comparison.of(experiment, tape.summary(), outcomes, maxLate);
      printer.accept(new ComparisonReport(comparison));
      comparison.firstStall().ifPresent(context::warnOf);
      boolean agree =
          witnessed.isEmpty()
              || Engines.agree(
                  Disagreement.inOutcomes(outcomes, tape.await(witnessed.get())), context::notice);
      if (comparison.budget() != null) {
        context.notice(comparison.budget().verdict());
      }
      List<String> doubts = agree ? List.of() : List.of("The Flink and sweep engines disagree.");
      report.ifPresent(
          file ->
              file.write(
                  namesOf(engines), (pages, origin) -> pages.of(comparison, doubts, origin)));
      return ExitCode.checkPassed(agree && comparison.withinBudget());
    }
  }

  private static String namesOf(Engines engines) {
    return engines.main().name()
        + engines.witness().map(other -> ", checked against " + other.name()).orElse("");
  }
}
