package io.slackwater.cli;

import java.util.List;

/** The commands that make tapes. */
final class TapeCommands {
  static final List<Command> ALL = List.of(new GenerateCommand());

  private TapeCommands() {}
}
