package io.slackwater.cli;

import io.slackwater.analysis.doctor.Diagnosis;
import io.slackwater.analysis.passes.Passes;
import io.slackwater.live.ClusterWatch;
import io.slackwater.replay.Experiment;
import io.slackwater.report.DiagnosisReport;
import io.slackwater.report.Report;
import io.slackwater.settings.Key;
import java.util.List;
import java.util.function.Consumer;

final class DoctorCommand implements Command {
  private static final Key FORMAT =
      new Key(
          "format",
          "FORMAT",
          "text (default), json, csv or markdown; for a cluster, also prometheus.");

  private final ClusterWatch.Ticker ticker;

  DoctorCommand() {
    this(ClusterWatch.Ticker.REAL);
  }

  DoctorCommand(ClusterWatch.Ticker ticker) {
    this.ticker = ticker;
  }

  @Override
  public Usage usage() {
    return new Usage(
        "doctor",
        "Find what is wrong with time in a stream or a running job, and what cures it.",
        RowCommands.ARGUMENT + "|URL",
        List.of(
            ScenarioContext.WINDOW_FLAGS,
            ScenarioContext.POLICY_FLAGS,
            new Section("Output", List.of(FORMAT, ScenarioContext.POLICY)),
            ClusterDoctor.FLAGS,
            ScenarioContext.BACKLOG_FLAGS,
            RowCommands.FLAGS,
            ScenarioContext.TAPE_FLAGS),
        List.of(
            "slackwater doctor scenarios/skewed-sensor.yaml",
            "slackwater doctor orders.jsonl --window 1m --lag 5s",
            "slackwater doctor revenue.sql orders.jsonl",
            "slackwater doctor http://localhost:8081 --job revenue"));
  }

  @Override
  public ExitCode run(Invocation invocation) {
    if (ClusterDoctor.appliesTo(invocation)) {
      return ClusterDoctor.run(invocation, usage(), ticker);
    }
    if (RowCommands.applyTo(invocation)) {
      return RowCommands.run(invocation, usage(), RowCommands::doctor);
    }
    try (var context = new ScenarioContext(invocation)) {
      Experiment experiment = context.examinedExperiment();
      Consumer<Report> printer = context.printer();
      var found =
          new Passes(context.tape(), experiment, Engines.forAnalysis(experiment, false))
              .catchingUp(context.backlog())
              .diagnose();
      Diagnosis diagnosis = found.result();
      printer.accept(new DiagnosisReport(diagnosis));
      context.warnOf(diagnosis.stall());
      context.warnOf(found.warnings());
      return ExitCode.checkPassed(diagnosis.healthy());
    }
  }
}
