package io.slackwater.cli;

import static io.slackwater.testbed.Rig.at;
import static io.slackwater.testbed.Rig.event;
import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.hazard.Hazard;
import io.slackwater.job.JobSettings;
import io.slackwater.run.StateFolder;
import io.slackwater.settings.SettingsFile;
import io.slackwater.testbed.Json;
import io.slackwater.testbed.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What version 0.2.0 added to the stored formats. Never edit these fixtures. */
@Tag("slow")
class SecondReleaseTest {
  private static final Path FIXTURES = Path.of("src/test/resources/release-0.2.0").toAbsolutePath();

  @Test
  void itsTapeOfAvroReplaysWithNoRegistry() {
    Cli compared =
        Cli.run(
            "compare",
            FIXTURES.resolve("avro-tape.jsonl"),
            "--event-time at --key kafka.key.shop --value amount --window 1m --lag 0 --engine sweep --format json");

    assertThat(
            Json.columns(
                List.of(compared.json()), "tape/events", "policies/0/totals/value/accepted"))
        .containsExactly("4 79.96");
  }

  @Test
  void itsProfileIsRead() throws IOException {
    var rig = new Rig(1);
    rig.send(0, Files.readString(FIXTURES.resolve("profile.json")));

    Cli status =
        Cli.run("status", rig.topic, "--format json --bootstrap-servers " + rig.broker.address());

    assertThat(
            Json.columns(List.of(status.json()), "window", "totals/received", "recommended/lagMs"))
        .containsExactly("1m windows 4 0");
  }

  @Test
  void itsStateFolderResumesALagThatTunesItself(@TempDir Path folder) throws IOException {
    FileUtils.copyDirectory(FIXTURES.toFile(), folder.toFile());
    var rig = new Rig("second-release");
    Path file = folder.resolve("job.yaml");
    rig.broker.create(rig.topic, 1, Map.of());
    JobSettings job =
        JobSettings.from(SettingsFile.read(file), Map.of("BROKER", rig.broker.address()));
    Path savepoint;
    try (var state = StateFolder.lock(job)) {
      savepoint = state.newest().orElseThrow().folder();
    }

    // It records no topic id, so only its offset shows that this topic is another.
    assertThat(Rig.assertStops(Hazard.MISSING_RECORDS, rig.resume(savepoint.toString(), job)))
        .contains("partition 0: it ends", "before the saved offset");
    assertThat(Cli.run("produce", file, "--bootstrap-servers " + rig.broker.address()).exit())
        .isZero();
    rig.send(0, event("a", 40), event("a", 1000));

    try (var unused = rig.resume(savepoint.toString(), job)) {
      assertThat(Json.columns(rig.await("results", 2), "start", "revision", "count", "kind"))
          .containsExactlyInAnyOrder(at(0) + " 2 4 backfilled", at(60) + " 1 1 on-time");
    }
  }
}
