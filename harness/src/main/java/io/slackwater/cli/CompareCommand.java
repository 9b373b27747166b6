package io.slackwater.cli;

import io.slackwater.analysis.Share;
import io.slackwater.analysis.compare.Comparison;
import io.slackwater.analysis.compare.Disagreement;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.Surveyed;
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
    try (var study = new ScenarioContext(invocation)) {
      Experiment experiment = study.experiment().withTotalsOnly(study.settings().isOn(TOTALS_ONLY));
      Optional<Share> maxLate = study.settings().read(MAX_LATE, Share::parse);
      Engines engines = Engines.of(study.settings(), experiment);
      Optional<ReportFile> report = ReportFile.askedOf(study, invocation);
      Consumer<Report> printer = study.printer();

      Surveyed<List<Outcome>> run = engines.main().compare(study.tape(), experiment);
      Comparison comparison = Comparison.of(experiment, run, maxLate);
      printer.accept(new ComparisonReport(comparison));
      comparison.firstStall().ifPresent(study::warnOf);
      boolean agree =
          engines.agree(
              witness ->
                  Disagreement.inOutcomes(
                      run.value(), witness.compare(study.tape(), experiment).value()),
              study::notice);
      if (comparison.budget() != null) {
        study.notice(comparison.budget().verdict());
      }
      List<String> doubts = agree ? List.of() : List.of("The Flink and sweep engines disagree.");
      report.ifPresent(
          file ->
              file.write(
                  namesOf(engines), origin -> Pages.of(study.tape(), comparison, doubts, origin)));
      return ExitCode.checkPassed(agree && comparison.withinBudget());
    }
  }

  private static String namesOf(Engines engines) {
    return engines.main().name()
        + engines.witness().map(other -> ", checked against " + other.name()).orElse("");
  }
}
