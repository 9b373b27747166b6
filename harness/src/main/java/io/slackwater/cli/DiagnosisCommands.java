package io.slackwater.cli;

import java.util.List;

/** The commands that say why. */
final class DiagnosisCommands {
  static final List<Command> ALL =
      List.of(new ExplainCommand(), new DoctorCommand(), new FreshnessCommand());

  private DiagnosisCommands() {}
}
