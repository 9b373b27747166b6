package io.slackwater.job;

import static io.slackwater.testbed.Json.columns;
import static io.slackwater.testbed.Rig.event;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.slackwater.cli.Cli;
import io.slackwater.testbed.Await;
import io.slackwater.testbed.Json;
import io.slackwater.testbed.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands that run until they are told to stop, as real processes. */
class StopSignalIT {
  @TempDir Path folder;

  private final Rig rig = new Rig(1);

  @Test
  void runStopsWithASavepointAndTheNextRunResumesFromIt() throws Exception {
    Files.writeString(
        folder.resolve("job.yaml"),
        "{window: 1m, lag: 5s, on-late: backfill, checkpoint-interval: 500ms, checkpoint-dir: state, topic: %s, bootstrap-servers: '%s'}"
            .formatted(rig.topic, rig.broker.address()));
    rig.send(0, event("a", 10), event("a", 70));
    String first =
        runUntil(
            () -> log().contains("Running.") && rig.output("results").size() == 1,
            "run",
            "job.yaml");
    rig.send(0, event("a", 20));
    String second = runUntil(() -> rig.output("results").size() >= 2, "run", "job.yaml");

    assertThat(first)
        .contains("Saved ", "Read 2 events", "1 accepted, 0 corrected, 0 late")
        .doesNotContain("Resuming", "\tat ");
    assertThat(second).contains("Resuming from", "0 accepted, 0 corrected, 1 late");
    assertThat(columns(rig.output("results"), "revision", "count")).containsExactly("1 1", "2 2");
  }

  @Test
  void aStoppedRecordingIsAValidTapeWithTrueArrivalTimes() throws Exception {
    long startedMillis = System.currentTimeMillis();
    // The draft grows once a message has been written after the header.
    String log =
        runUntil(
            () -> {
              rig.send(0, event("a", 10));
              try (Stream<Path> files = Files.list(folder)) {
                return files.anyMatch(
                    file -> file.toString().endsWith(".tmp") && file.toFile().length() > 200);
              }
            },
            "record",
            rig.topic,
            "--follow",
            "--output",
            "tape.jsonl",
            "--bootstrap-servers",
            rig.broker.address());

    List<JsonNode> lines = Json.lines(folder.resolve("tape.jsonl"));
    assertThat(log).contains("Recorded " + (lines.size() - 1) + " message");
    assertThat(lines.subList(1, lines.size()))
        .isNotEmpty()
        .allMatch(line -> line.path("arrival").asLong() >= startedMillis);
  }

  /** Runs the command, sends SIGTERM once the condition holds, and expects a clean end. */
  private String runUntil(Callable<Boolean> condition, String... arguments) throws Exception {
    Path temporary = Files.createDirectories(folder.resolve("temporary"));
    var command =
        new ArrayList<>(
            List.of("bash", Cli.ROOT.resolve("harness/src/main/bin/slackwater").toString()));
    command.addAll(List.of(arguments));
    var builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile());
    builder.environment().put("SLACKWATER_LIB", Cli.ROOT.resolve("harness/target/lib").toString());
    builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + temporary);
    Process process = builder.start();
    try {
      Await.until("it has done its work", () -> !process.isAlive() || condition.call());
      process.destroy();
      Await.until("it has stopped", () -> !process.isAlive());
      assertThat(process.exitValue()).as(log()).isZero();
    } finally {
      process.destroyForcibly();
    }
    assertThat(temporary).isEmptyDirectory();
    return log();
  }

  private String log() throws IOException {
    return Files.readString(folder.resolve("log"));
  }
}
