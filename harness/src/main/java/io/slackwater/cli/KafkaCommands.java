package io.slackwater.cli;

import io.slackwater.settings.Key;
import java.util.List;

/** The commands that talk to Kafka. */
final class KafkaCommands {
  static final List<Command> ALL = List.of();

  /** The keys of a job file that no command takes as a flag. */
  static final List<Key> FILE_KEYS = List.of();

  private KafkaCommands() {}
}
