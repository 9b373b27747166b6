package io.slackwater.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DoctorCommandTest {

  @ParameterizedTest
  @CsvSource({
    "calm,",
    "backfill,backfill-burst",
    "phones,backfill-burst",
    "quiet-partition,stalled-partition",
    "skewed-sensor,skewed-source"
  })
  void eachScenarioIsDiagnosedAsWhatItShows(String scenario, @Nullable String code) {
    Cli run = Cli.run("doctor", Cli.scenario(scenario), "--on-late side-output --format json");

    assertThat(run.json().get("findings").findValuesAsText("code"))
        .isEqualTo(Stream.ofNullable(code).toList());
    assertThat(run.exit()).isEqualTo(code == null ? 0 : 1);
  }

  @Test
  void aCureIsFlagsThatGiveTheCountsItPromised() {
    Path scenario = Cli.scenario("skewed-sensor");
    JsonNode cure = Cli.run("doctor", scenario, "--format json").json().at("/findings/0/cure");

    JsonNode totals =
        Cli.run("compare", scenario, cure.get("setting").asText(), "--engine sweep --format json")
            .json()
            .at("/policies/0/totals");

    assertThat(totals.get("late")).isEqualTo(cure.at("/after/late"));
    assertThat(totals.get("pending")).isEqualTo(cure.at("/after/pending"));
  }

  @Test
  void millisecondsAmongSecondsAreFoundAlthoughTheyAreRejected(@TempDir Path folder)
      throws IOException {
    Path tape =
        Files.writeString(
            folder.resolve("t.csv"),
            "event_time\n1767225601\n1767225602000\n1767225603\n1767225604\n");

    Cli run = Cli.run("doctor", tape, "--window 1m --lag 1s");

    assertThat(run.exit()).isOne();
    assertThat(run.out())
        .contains("error: time-unit", "1 record never reached a window", "info: no-arrival-clock");
  }
}
