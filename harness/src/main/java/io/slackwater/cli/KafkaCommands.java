package io.slackwater.cli;

import io.slackwater.job.JobSettings;
import io.slackwater.settings.Key;
import java.util.List;

/** The commands that talk to Kafka. */
final class KafkaCommands {
  static final List<Command> ALL =
      List.of(new RecordCommand(), new ProduceCommand(), new RunCommand());

  /** The keys that the job jar takes, so that every command takes a job file. */
  static final List<Key> FILE_KEYS = JobSettings.FILE_KEYS;

  private KafkaCommands() {}
}
