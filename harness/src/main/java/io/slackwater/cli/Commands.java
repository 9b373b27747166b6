package io.slackwater.cli;

import java.util.List;

/** The commands, in the order that help lists them. */
final class Commands {
  static final List<Command> ALL =
      List.of(
          new CompareCommand(),
          new ReplayCommand(),
          new TuneCommand(),
          new ExplainCommand(),
          new DoctorCommand(),
          new FreshnessCommand(),
          new GenerateCommand(),
          new RecordCommand(),
          new ProduceCommand(),
          new RunCommand());

  private Commands() {}
}
