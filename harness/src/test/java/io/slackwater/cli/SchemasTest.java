package io.slackwater.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Error;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.slackwater.job.JobSettings;
import io.slackwater.settings.Key;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Real output against the published schemas. */
@Tag("slow")
class SchemasTest {
  private static final Path SCHEMAS = Cli.ROOT.resolve("docs/schemas");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "compare|backfill|--engine sweep --max-late 1%",
        "compare|quiet-partition|--engine sweep --totals-only",
        "compare|six-events|--session-gap 2s",
        "compare|calm|--engine sweep --catch-up",
        "tune|calm|--no-verify --catch-up",
        "compare|calm|--engine sweep --lag auto --target 90% --max-lag 1m",
        "replay|retraction|--engine sweep",
        "replay|backfill|--engine sweep --slide 6s",
        "tune|backfill|--final-target 100%",
        "tune|backfill|--max-wait 1s",
        "tune|quiet-partition|--no-verify",
        "explain|backfill|--event backfill-10",
        "explain|quiet-partition|--window-at 2026-03-02T09:05:00Z",
        "explain|six-events|--session-gap 2s --line 3",
        "doctor|quiet-partition|--lag 1s",
        "doctor|skewed-sensor|--lag 1s",
        "freshness|replay-laundering|--cadence tills=5m"
      })
  void eachCommandsJsonFitsItsSchema(String command, String scenario, String flags)
      throws IOException {
    var document =
        (ObjectNode) Cli.run(command, Cli.scenario(scenario), flags, "--format json").json();

    assertThat(errors(command, document.toString(), InputFormat.JSON)).isEmpty();
    document.remove("tape");
    assertThat(errors(command, document.toString(), InputFormat.JSON)).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "compare, --max-lost 1%",
    "tune, --target 97%",
    "tune, --max-wait 1s",
    "tune, --target 97% --catch-up",
    "doctor, --lag 1s"
  })
  void aScriptsJsonFitsItsSchema(String command, String flags) throws IOException {
    String files = "../scenarios/revenue.sql ../scenarios/tapes/revenue.csv";
    var document = (ObjectNode) Cli.run(command, files, flags, "--format json").json();

    assertThat(errors(command + "-rows", document.toString(), InputFormat.JSON)).isEmpty();
    document.remove("tables");
    assertThat(errors(command + "-rows", document.toString(), InputFormat.JSON)).isNotEmpty();
  }

  @Test
  void aLateRecordAndItsStoryFitTheirSchemas(@TempDir Path folder) throws IOException {
    String files = "../scenarios/revenue.sql ../scenarios/tapes/revenue.csv";
    Path late = folder.resolve("late.jsonl");
    JsonNode line =
        Cli.run("compare", files, "--format json --late", late)
            .json()
            .at("/policies/0/late/first/0/line");

    assertThat(errors("late-record", Files.readAllLines(late).get(0), InputFormat.JSON)).isEmpty();
    assertThat(
            errors(
                "explain-record",
                Cli.run("explain", files, "--format json --line", line).out(),
                InputFormat.JSON))
        .isEmpty();
    assertThat(errors("explain-record", "{}", InputFormat.JSON)).isNotEmpty();
  }

  @ParameterizedTest
  @MethodSource("io.slackwater.cli.ScenariosTest#scenarios")
  void eachScenarioFitsTheScenarioSchema(Path scenario) throws IOException {
    String yaml = Files.readString(scenario);

    assertThat(errors("scenario", yaml, InputFormat.YAML)).isEmpty();
    assertThat(errors("scenario", yaml + "slide: 18\n", InputFormat.YAML)).isNotEmpty();
  }

  @Test
  void theScenarioSchemaListsEveryKeyAndTakesAWrittenJobFile(@TempDir Path folder)
      throws IOException {
    JsonNode schema = new ObjectMapper().readTree(SCHEMAS.resolve("scenario.schema.json").toFile());
    Path job = folder.resolve("job.yaml");
    Cli.run("tune", Cli.scenario("backfill"), "--no-verify --write", job);

    assertThat(schema.get("properties").fieldNames())
        .toIterable()
        .hasSameElementsAs(JobSettings.FILE_KEYS.stream().map(Key::name).toList());
    assertThat(errors("scenario", Files.readString(job), InputFormat.YAML)).isEmpty();
    assertThat(
            errors(
                "scenario",
                Files.readString(Cli.ROOT.resolve("jobs/compose/job.yaml")),
                InputFormat.YAML))
        .isEmpty();
  }

  static List<Error> errors(String schema, String document, InputFormat format) throws IOException {
    var texts = new HashMap<String, String>();
    for (String name : List.of("common", "doctor", "compare-rows", schema)) {
      texts.put(
          "file:///schemas/" + name + ".schema.json",
          Files.readString(SCHEMAS.resolve(name + ".schema.json")));
    }
    return SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_2020_12, registry -> registry.schemas(texts))
        .getSchema(SchemaLocation.of("file:///schemas/" + schema + ".schema.json"))
        .validate(document, format);
  }
}
