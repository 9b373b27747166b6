package io.slackwater.cli;

import io.slackwater.freshness.FreshnessRule;
import io.slackwater.scenario.Scenario;
import io.slackwater.settings.Key;
import java.util.List;
import java.util.stream.Stream;

/** The commands, in the order that help lists them. */
final class Commands {
  static final List<Command> ALL =
      Stream.of(
              List.of(new CompareCommand(), new ReplayCommand(), new TuneCommand()),
              DiagnosisCommands.ALL,
              TapeCommands.ALL,
              KafkaCommands.ALL)
          .<Command>flatMap(List::stream)
          .toList();

  private Commands() {}

  /** Every key that a scenario or job file may hold. Each command reads those that it knows. */
  static List<Key> fileKeys() {
    return Key.all(
        ALL.stream().flatMap(command -> command.usage().keys().stream()).toList(),
        Scenario.KEYS,
        FreshnessRule.KEYS,
        KafkaCommands.FILE_KEYS);
  }
}
