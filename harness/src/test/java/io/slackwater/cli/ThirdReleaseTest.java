package io.slackwater.cli;

import static io.slackwater.testbed.Rig.at;
import static io.slackwater.testbed.Rig.event;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import io.slackwater.hazard.Hazard;
import io.slackwater.jar.SalesJar;
import io.slackwater.job.JobSettings;
import io.slackwater.run.EmbeddedJob;
import io.slackwater.run.SavedState;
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
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What version 0.3.0 added to the stored formats. Never edit these fixtures. */
@Tag("slow")
class ThirdReleaseTest {
  @TempDir private Path folder;

  @BeforeEach
  void copyTheFixtures() throws IOException {
    FileUtils.copyDirectory(Path.of("src/test/resources/release-0.3.0").toFile(), folder.toFile());
  }

  @Test
  void itsTapeWithAGuidInABinaryHeaderReplaysWithNoRegistry() {
    Cli compared =
        Cli.run(
            "compare",
            folder.resolve("avro-tape.jsonl"),
            "--event-time at --key kafka.key.shop --value amount --window 1m --lag 0 --engine sweep --catch-up --format json");

    assertThat(
            Json.columns(
                List.of(compared.json()), "tape/events", "policies/0/totals/value/accepted"))
        .containsExactly("2 3");
    assertThat(compared.out()).contains("122 bytes");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "compare",
        "tune",
        "compare-rows",
        "tune-rows",
        "doctor-rows",
        "explain-record",
        "doctor-live"
      })
  void itsReportsFitTheirSchemas(String name) throws IOException {
    String report = Files.readString(folder.resolve(name + ".json"));

    assertThat(SchemasTest.errors(name, report, InputFormat.JSON)).isEmpty();
  }

  @Test
  void itsFileForAScriptStillWritesEveryFieldOfItsLateRecords() throws IOException {
    Path late = folder.resolve("late.jsonl");
    List<JsonNode> kept = Json.lines(late);
    Files.delete(late);

    Cli compared =
        Cli.run(
            "compare",
            folder.resolve("script.sql"),
            folder.resolve("script.yaml"),
            "--format json");

    assertThat(SalesTape.counts(compared)).containsExactly("4 1 1 0");
    assertThat(compared.json().at("/policies/0/catchUp/lost").isNumber()).isTrue();
    assertThat(SchemasTest.errors("late-record", kept.get(0).toString(), InputFormat.JSON))
        .isEmpty();
    assertThat(Json.lines(late))
        .zipSatisfy(
            kept, (now, then) -> assertThat(now.properties()).containsAll(then.properties()));
  }

  @Test
  void itsFileForAJarNamesTheClassAndTheFlink() throws IOException {
    Files.createSymbolicLink(folder.resolve("flink"), Path.of("target").toAbsolutePath());

    Cli compared =
        Cli.run(
            "compare", SalesJar.in(folder, "2.2.1"), folder.resolve("jar.yaml"), "--format json");

    assertThat(SalesTape.counts(compared)).containsExactly("4 1 1 0");
  }

  @Test
  void itsStateKnowsItsTopicsAndItsUsedWordAndResumesUnderANewOne() {
    var rig = new Rig("third-release");
    rig.broker.create(rig.topic, 1, Map.of());
    rig.send(0, event("a", 40), event("a", 1000));

    assertThat(Rig.assertStops(Hazard.REPLACED_TOPIC, resume(rig, "first")))
        .contains("The input third-release was deleted", "resume-anyway has been used");

    try (var unused = resume(rig, "second")) {
      assertThat(Json.columns(rig.await("results", 2), "start", "revision", "count", "kind"))
          .containsExactlyInAnyOrder(at(0) + " 2 4 backfilled", at(60) + " 1 1 on-time");
    }
  }

  private EmbeddedJob resume(Rig rig, String anyway) {
    JobSettings job =
        JobSettings.from(
            Rig.yaml("resume-anyway: " + anyway)
                .over(SettingsFile.read(folder.resolve("job.yaml"))),
            Map.of("BROKER", rig.broker.address()));
    try (var state = StateFolder.lock(job)) {
      SavedState saved = state.newest().orElseThrow();
      return rig.resume(saved.folder().toString(), saved.resuming(job));
    }
  }
}
