package io.slackwater.cli;

import io.slackwater.analysis.Replay;
import io.slackwater.analysis.compare.Disagreement;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Playback;
import io.slackwater.replay.Surveyed;
import io.slackwater.report.ReplayReport;
import io.slackwater.report.Report;
import java.util.List;
import java.util.function.Consumer;

final class ReplayCommand implements Command {
  @Override
  public Usage usage() {
    return new Usage(
        "replay",
        "Show one policy step by step: each publication, each late event, what is still open.",
        ScenarioContext.ARGUMENT,
        List.of(
            ScenarioContext.WINDOW_FLAGS,
            ScenarioContext.POLICY_FLAGS,
            new Section("Output", List.of(ScenarioContext.FORMAT, ScenarioContext.POLICY)),
            new Section("Engine", Engines.KEYS),
            ScenarioContext.TAPE_FLAGS),
        List.of(
            "slackwater replay scenarios/orders.yaml",
            "slackwater replay orders.jsonl --window 1m --lag 30s --key shop --value revenue"));
  }

  @Override
  public ExitCode run(Invocation invocation) {
    try (var study = new ScenarioContext(invocation)) {
      Experiment experiment = study.singleExperiment();
      Engines engines = Engines.of(study.settings(), experiment);
      Consumer<Report> printer = study.printer();

      Surveyed<Playback> run = engines.main().replay(study.tape(), experiment);
      Replay replay = Replay.of(experiment, run);
      printer.accept(new ReplayReport(replay));
      study.warnOf(replay.stall());
      return ExitCode.checkPassed(
          engines.agree(
              witness ->
                  Disagreement.inPlaybacks(
                      run.value(), witness.replay(study.tape(), experiment).value()),
              study::notice));
    }
  }
}
