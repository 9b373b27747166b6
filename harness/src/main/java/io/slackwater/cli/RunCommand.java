package io.slackwater.cli;

import io.slackwater.decode.FieldMapping;
import io.slackwater.file.FileInput;
import io.slackwater.file.FolderOutput;
import io.slackwater.freshness.FreshnessRule;
import io.slackwater.job.JobSettings;
import io.slackwater.kafka.KafkaClients;
import io.slackwater.kafka.KafkaInput;
import io.slackwater.kafka.KafkaOutput;
import io.slackwater.policy.PolicySettings;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.tape.read.Tapes;
import io.slackwater.window.WindowSettings;
import java.util.ArrayList;
import java.util.List;

/** {@code run}: the production job, on an embedded Flink. */
final class RunCommand implements Command {
  @Override
  public Usage usage() {
    return new Usage(
        "run",
        "Run the production job on an embedded Flink.",
        "JOB-OR-TAPE",
        List.of(
            new Section(
                "The job",
                Key.all(
                    List.of(FileInput.TAPE),
                    KafkaClients.KEYS,
                    JobSettings.OWN_KEYS,
                    List.of(FollowingRun.FROM_SAVEPOINT))),
            new Section("Windows and policy", Key.all(WindowSettings.KEYS, PolicySettings.KEYS)),
            new Section("Freshness", FreshnessRule.KEYS),
            new Section("Fields", Key.all(FieldMapping.KEYS, Tapes.KEYS))),
        List.of(
            "slackwater run job.yaml",
            "slackwater run scenarios/backfill.yaml --lag 18s --output results",
            "slackwater run job.yaml --bootstrap-servers localhost:9092 --topic orders --output kafka"));
  }

  @Override
  public ExitCode run(Invocation invocation) {
    Settings given =
        overridden(invocation.arguments().readFile(), JobFiles.flags(invocation, FileInput.TAPE));
    Settings settings = invocation.variables().expand(given, JobSettings.OWN_KEYS);
    if (settings.has(KafkaInput.TOPIC) && !settings.isOn(KafkaInput.UNTIL_END)) {
      FollowingRun.run(settings, invocation);
    } else {
      FiniteRun.run(settings, invocation);
    }
    return ExitCode.DONE;
  }

  /** A flag that names one end takes the place of the file's other way of naming it. */
  private static Settings overridden(Settings file, Settings flags) {
    var dropped = new ArrayList<Key>();
    if (flags.has(FileInput.TAPE)) {
      dropped.add(KafkaInput.TOPIC);
    }
    // A trial on a tape must not write to production's topics.
    if (flags.has(FileInput.TAPE)
        || flags
            .text(FolderOutput.FOLDER)
            .filter(folder -> !folder.equals(FolderOutput.NONE))
            .isPresent()) {
      dropped.addAll(KafkaOutput.TOPIC_KEYS);
    }
    if (KafkaOutput.TOPIC_KEYS.stream().anyMatch(flags::has)) {
      dropped.add(FolderOutput.FOLDER);
    }
    return flags.over(file.without(dropped));
  }
}
