package io.slackwater.cli;

import static java.util.Objects.requireNonNull;

import io.slackwater.analysis.TapeFields;
import io.slackwater.analysis.passes.EngineChoice;
import io.slackwater.analysis.passes.Passes;
import io.slackwater.analysis.tuning.Goal;
import io.slackwater.analysis.tuning.Tuning;
import io.slackwater.files.OutputFile;
import io.slackwater.finding.Verdict;
import io.slackwater.job.JobTemplate;
import io.slackwater.policy.Policy;
import io.slackwater.policy.PolicySettings;
import io.slackwater.policy.Readers;
import io.slackwater.policy.Share;
import io.slackwater.replay.Basis;
import io.slackwater.replay.Experiment;
import io.slackwater.report.Report;
import io.slackwater.report.TuningReport;
import io.slackwater.report.html.HtmlReport;
import io.slackwater.report.paste.JobFile;
import io.slackwater.report.paste.Snippets;
import io.slackwater.scenario.Scenario;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.time.Durations;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

final class TuneCommand implements Command {
  static final Key MAX_WAIT =
      new Key("max-wait", "DURATION", "The longest lag allowed. Exit 1 if the target needs more.");
  static final Key PRESENT_LAG =
      new Key(
          PolicySettings.LAG.name(), "DURATION", "The lag that you use now, to see what it loses.");
  private static final Key NO_VERIFY =
      Key.toggle("no-verify", "Do not confirm the choice on real Flink.");

  @Override
  public Usage usage() {
    return new Usage(
        "tune",
        "Find the least wait that meets a completeness target.",
        RowCommands.ARGUMENT,
        List.of(
            new Section(
                "Goal",
                Key.all(
                    List.of(Goal.TARGET, Goal.FINAL_TARGET, MAX_WAIT, PRESENT_LAG), Basis.KEYS)),
            ScenarioContext.WINDOW_FLAGS,
            new Section(
                "Policy",
                Key.all(
                    PolicySettings.BASE_KEYS,
                    List.of(
                        Readers.KEY,
                        ScenarioContext.RULES,
                        ScenarioContext.AT,
                        ScenarioContext.POLICY))),
            new Section(
                "Output",
                List.of(ScenarioContext.FORMAT, ReportFile.KEY, Scenario.WRITE, NO_VERIFY)),
            ScenarioContext.BACKLOG_FLAGS,
            RowCommands.FLAGS,
            ScenarioContext.TAPE_FLAGS),
        List.of(
            "slackwater tune orders.jsonl --window 1m --target 99.9% --report report.html",
            "slackwater tune orders.jsonl --window 1m --target 99% --final-target 99.99% --write job.yaml",
            "slackwater tune paid.sql --table orders=orders.jsonl --table payments=payments.jsonl"));
  }

  @Override
  public ExitCode run(Invocation invocation) {
    if (RowCommands.applyTo(invocation)) {
      return RowCommands.run(invocation, usage(), RowCommands::tune);
    }
    try (var context = new ScenarioContext(invocation)) {
      Settings settings = context.settings();
      Experiment experiment = context.untunedExperiment().withBasis(Basis.from(settings));
      var goal =
          new Goal(
              Goal.target(settings),
              settings.read(Goal.FINAL_TARGET, Share::parse).orElse(null),
              settings.read(MAX_WAIT, Durations::parse).map(Duration::toMillis).orElse(null),
              experiment.basis(),
              settings.has(PolicySettings.LAG) && !PolicySettings.hasAuto(settings)
                  ? Long.valueOf(PolicySettings.all(settings).get(0).lag().toMillis())
                  : null);
      Optional<OutputFile> jobFile = context.output(Scenario.WRITE);
      if (jobFile.isPresent() && !Engines.suitsProduction(experiment)) {
        throw settings.problem(
            Scenario.WRITE,
            "the production job follows flink rules. Paste the printed setting instead.");
      }
      Optional<ReportFile> html = context.report();
      Consumer<Report> printer = context.printer();

      EngineChoice engines = Engines.forAnalysis(experiment, !settings.isOn(NO_VERIFY));

      var backlog = context.backlogIfAsked();
      var found =
          new Passes(context.tape(), experiment, engines)
              .catchingUp(backlog)
              .tune(goal, html.isPresent());

      Tuning tuning = found.result();
      // A backlog may have called for other settings than those given.
      var snippets =
          new Snippets(
              experiment.withPolicies(
                  List.of(
                      experiment
                          .policy()
                          .withPartitioning(
                              tuning.comparison().experiment().policy().partitioning()))),
              TapeFields.of(context.tape()),
              JobFile.keysOf(tuning, settings));
      var report =
          new TuningReport(
              tuning,
              snippets.of(tuning),
              invocation.commandLine().contains(CommandLines.VERBOSE.flag()));
      printer.accept(report);
      context.warnOf(tuning.stall());
      Verdict.blocker(tuning.findings())
          .filter(blocker -> tuning.stall() == null)
          .ifPresent(blocker -> context.warnUnlessOnPage(List.of(blocker.sentences())));
      context.warnUnlessOnPage(tuning.warnings());
      if (tuning.shortfall() != null) {
        context.warnUnlessOnPage(List.of(tuning.conclusion().text()));
      }
      if (tuning.confirmation() != null && tuning.confirmation().disagreement() != null) {
        context.note(tuning.confirmation().disagreement());
      }
      Duration guard = experiment.policy().partitioning().maxAhead();
      if (jobFile.isPresent()
          && guard != null
          && tuning.tape().mostAheadMillis() > guard.toMillis()) {
        context.note(
            "An event is dated %s ahead of its arrival. Under the job's max-ahead of %s it moves no watermark,\nand the lag was tuned that way."
                .formatted(
                    Durations.roughly(tuning.tape().mostAheadMillis()), Durations.format(guard)));
      }
      jobFile.ifPresent(file -> write(file, tuning, snippets, context));

      html.ifPresent(
          file ->
              file.write(
                  engines.counter().name(),
                  origin ->
                      HtmlReport.of(
                          requireNonNull(found.page()),
                          origin,
                          report,
                          snippets,
                          recommended -> report.settings())));
      return ExitCode.checkPassed(tuning.succeeded());
    }
  }

  private static void write(
      OutputFile file, Tuning tuning, Snippets snippets, ScenarioContext context) {
    if (!tuning.succeeded() || tuning.advised() == null) {
      context.note("There is no policy to recommend, so " + file.path() + " was not written.");
      return;
    }
    Policy policy = tuning.advised().choice().applyTo(snippets.experiment().policy());
    List<Path> tapes = context.tapeFiles();
    Path tape =
        tapes.size() == 1 && (Files.isRegularFile(tapes.get(0)) || Files.isDirectory(tapes.get(0)))
            ? tapes.get(0).toAbsolutePath().normalize()
            : null;
    TapeFields fields = TapeFields.of(context.tape());
    file.write(JobFile.of(tuning, policy, snippets.settings(), fields) + JobTemplate.ends(tape));
    JobFile.secretVariables(context.settings(), fields)
        .forEach(name -> context.note("The file takes a secret from the variable " + name + "."));
    context.note("Wrote %1$s. Try it with: slackwater run %1$s".formatted(file.path()));
  }
}
