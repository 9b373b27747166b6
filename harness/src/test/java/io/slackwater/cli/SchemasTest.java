package io.slackwater.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Error;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real output against the published schemas. */
class SchemasTest {
  private static final Path SCHEMAS = Cli.ROOT.resolve("docs/schemas");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "compare|backfill|--engine sweep --max-late 1%",
        "compare|quiet-partition|--engine sweep --totals-only",
        "compare|six-events|--session-gap 2s",
        "replay|retraction|--engine sweep",
        "replay|backfill|--engine sweep --slide 6s",
        "tune|backfill|--final-target 100%",
        "tune|backfill|--max-wait 1s",
        "tune|quiet-partition|--no-verify"
      })
  void eachCommandsJsonFitsItsSchema(String command, String scenario, String flags)
      throws IOException {
    var document =
        (ObjectNode) Cli.run(command, Cli.scenario(scenario), flags, "--format json").json();

    assertThat(errors(command, document.toString(), InputFormat.JSON)).isEmpty();
    document.remove("tape");
    assertThat(errors(command, document.toString(), InputFormat.JSON)).isNotEmpty();
  }

  private static List<Error> errors(String schema, String document, InputFormat format)
      throws IOException {
    var texts = new HashMap<String, String>();
    for (String name : List.of("common", schema)) {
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
