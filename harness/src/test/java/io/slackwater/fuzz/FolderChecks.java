package io.slackwater.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.files.Scratch;
import io.slackwater.jar.ManifestCheck;
import io.slackwater.job.JobSettings;
import io.slackwater.run.SavedState;
import io.slackwater.run.StateFolder;
import io.slackwater.testbed.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.lang3.function.Failable;
import org.apache.flink.api.common.JobID;

/** What must hold of inputs that are read from files. */
final class FolderChecks {
  /** Divides an input into the contents of its files. */
  static final String NEXT_FILE = "\f\f\f";

  private FolderChecks() {}

  static void delta(byte[] input) {
    table(input, "_delta_log/00000000000000000000.json", "_delta_log/00000000000000000001.json");
  }

  static void iceberg(byte[] input) {
    table(input, "metadata/v1.metadata.json", "list", "manifest", "metadata/version-hint.text");
  }

  static void spark(byte[] input) {
    table(input, "_spark_metadata/9.compact", "_spark_metadata/10");
  }

  static void jar(byte[] input) {
    inFolder(input, folder -> ManifestCheck.classAndRelease(folder.resolve("job.jar")), "job.jar");
  }

  static void state(byte[] input) {
    inFolder(
        input,
        folder -> {
          var file =
              Rig.yaml(
                  "name: j",
                  "topic: t",
                  "bootstrap-servers: localhost:1",
                  "window: 1m",
                  "lag: 1s",
                  "checkpoint-dir: " + folder);
          try (var state = StateFolder.lock(JobSettings.from(file, Map.of()))) {
            state.begin(new JobID(0, 1));
            assertThat(state.newest().stream()).allMatch(SavedState::isComplete);
          }
        },
        "j/runs.txt",
        "j/savepoint-aaaaaa-0/_metadata",
        "j/" + "b".repeat(32) + "/chk-2/_metadata");
  }

  private static void table(byte[] input, String... names) {
    inFolder(
        input,
        folder -> {
          write(folder.resolve("k=a/rows.parquet"), BinarySeeds.PARQUET);
          Checks.hasEvents(folder, new byte[0]);
        },
        names);
  }

  private static void inFolder(byte[] input, Consumer<Path> check, String... names) {
    String[] contents = new String(input, ISO_8859_1).split(NEXT_FILE, names.length);
    try (Scratch folder = Scratch.folder()) {
      for (int i = 0; i < contents.length; i++) {
        write(folder.path().resolve(names[i]), contents[i].getBytes(ISO_8859_1));
      }
      check.accept(folder.path());
    }
  }

  private static void write(Path file, byte[] contents) {
    Failable.run(
        () -> Files.write(Files.createDirectories(file.getParent()).resolve(file), contents));
  }
}
