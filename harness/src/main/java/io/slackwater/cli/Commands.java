package io.slackwater.cli;

import io.slackwater.settings.Key;
import io.slackwater.settings.SettingsFile;
import java.util.List;

/** The commands, in the order that help lists them. */
final class Commands {
  static final List<Command> ALL = List.of();

  private Commands() {}

  /** Every key that a scenario or job file may hold. Each command reads those that it knows. */
  static List<Key> fileKeys() {
    return Key.all(
        ALL.stream().flatMap(command -> command.usage().keys().stream()).toList(),
        List.of(SettingsFile.VERSION, SettingsFile.DESCRIPTION));
  }
}
