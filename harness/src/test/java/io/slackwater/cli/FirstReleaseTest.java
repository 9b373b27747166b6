package io.slackwater.cli;

import static io.slackwater.testbed.Rig.at;
import static io.slackwater.testbed.Rig.event;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.slackwater.job.JobSettings;
import io.slackwater.settings.SettingsFile;
import io.slackwater.testbed.Json;
import io.slackwater.testbed.RecordSchemas;
import io.slackwater.testbed.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What version 0.1.0 wrote, which every later version has to open. Never edit these fixtures. */
@Tag("slow")
class FirstReleaseTest {
  private static final Path FIXTURES = Path.of("src/test/resources/release-0.1.0").toAbsolutePath();

  @Test
  void itsTapeReplaysUnderItsJobFile() {
    Cli compared = Cli.run("compare", FIXTURES.resolve("job.yaml"), "--engine sweep --format json");

    assertThat(
            Json.columns(
                List.of(compared.json()),
                "tape/events",
                "tape/rejected",
                "policies/0/totals/accepted"))
        .containsExactly("4 1 4");
  }

  @Test
  void itsSavepointResumesAndTheJobStillWritesEveryFieldOfItsRecords() throws IOException {
    var rig = new Rig("first-release");
    String broker = "--bootstrap-servers " + rig.broker.address();
    assertThat(Cli.run("produce", FIXTURES.resolve("job.yaml"), broker).exit()).isZero();
    rig.send(0, event("a", 30), "not json");
    JobSettings job =
        JobSettings.from(
            SettingsFile.read(FIXTURES.resolve("job.yaml")),
            Map.of("BROKER", rig.broker.address()));

    try (var unused = rig.resume(FIXTURES.resolve("savepoint").toString(), job)) {
      assertStillWritten("result", rig.await("results", 1).get(0));
      assertStillWritten("late", rig.await("late", 1).get(0), "record");
      assertStillWritten("dead-letter", rig.await("dead-letters", 1).get(0), "record");
      assertStillWritten("freshness-status", rig.await("freshness", 1).get(0), "at", "ageMs");

      rig.send(0, event("a", 200));
      rig.send(1, event("b", 200));
      assertThat(Json.columns(rig.await("results", 3), "key", "start", "count"))
          .contains("a " + Rig.at(60) + " 1", "b " + Rig.at(60) + " 1");
    }
  }

  @Test
  void itsSlidingWindowsGoOnFromTheirRevisionsAndTheirOpenCounts() {
    assertThat(resumed("sliding", 30, 5))
        .containsExactlyInAnyOrder(
            "a %s 2 3 corrected".formatted(at(-60)),
            "a %s 1 4 on-time".formatted(at(0)),
            "b %s 1 1 on-time".formatted(at(0)),
            "a %s 1 1 on-time".formatted(at(60)),
            "b %s 1 1 on-time".formatted(at(60)));
  }

  @Test
  void itsPublishedSessionIsSupersededAndItsOpenOnesClose() {
    assertThat(resumed("sessions", 38, 4))
        .containsExactlyInAnyOrder(
            "a %s 2 0 superseded".formatted(at(10)),
            "a %s 1 3 corrected".formatted(at(10)),
            "a %s 1 1 on-time".formatted(at(70)),
            "b %s 1 1 on-time".formatted(at(71)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rocksdb", "rocksdb-checkpoint"})
  void itsRocksDbStateTakesBackfillAndClosesItsOpenWindows(String fixture) {
    assertThat(resumed(fixture, 30, 3))
        .containsExactlyInAnyOrder(
            "a %s 2 3 backfilled".formatted(at(0)),
            "a %s 1 1 on-time".formatted(at(60)),
            "b %s 1 1 on-time".formatted(at(60)));
  }

  /** The results of one straggler, then of a watermark that closes the saved windows. */
  private static List<String> resumed(String fixture, long stragglerSeconds, int results) {
    var rig = new Rig("first-release-" + fixture);
    Path file = FIXTURES.resolve(fixture + "/job.yaml");
    assertThat(Cli.run("produce", file, "--bootstrap-servers " + rig.broker.address()).exit())
        .isZero();
    rig.send(0, event("a", stragglerSeconds), event("c", 1000));
    rig.send(1, event("c", 1000));
    JobSettings job =
        JobSettings.from(SettingsFile.read(file), Map.of("BROKER", rig.broker.address()));
    try (var unused = rig.resume(file.resolveSibling("state").toString(), job)) {
      return Json.columns(
          rig.await("results", results), "key", "start", "revision", "count", "kind");
    }
  }

  private static void assertStillWritten(String name, JsonNode written, String... byTheWallClock)
      throws IOException {
    var kept = (ObjectNode) Json.parse(Files.readString(FIXTURES.resolve(name + ".json")));

    RecordSchemas.assertValid(name, List.of(kept, written));
    assertThat(written.properties()).containsAll(kept.remove(List.of(byTheWallClock)).properties());
  }

  @Test
  void aSchemaNoticesAMissingFieldAndABadTime() throws IOException {
    var kept = (ObjectNode) Json.parse(Files.readString(FIXTURES.resolve("result.json")));
    kept.put("start", "noon").remove("revision");

    assertThat(RecordSchemas.complaints("result", kept)).hasSize(2);
  }
}
