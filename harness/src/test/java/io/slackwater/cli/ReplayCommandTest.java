package io.slackwater.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayCommandTest {
  @Test
  void sumsAreExactAndAFirstResultCanBeACorrection(@TempDir Path folder) throws IOException {
    Path tape =
        Files.writeString(
            folder.resolve("t.csv"),
            "key,event_time,value\na,1,0.1\na,2,0.2\na,11,1\nb,2,5\na,3,0.4\n");

    Cli run =
        Cli.run(
            "replay",
            tape,
            "--time-unit s --window 10s --lag 0 --allowed-lateness 5s --format csv");

    assertThat(run.out().lines().skip(1).map(line -> List.of(line.split(",", -1))))
        .map(cells -> String.join(" ", cells.get(0), cells.get(1), cells.get(5), cells.get(6)))
        .containsExactly("on-time a 0.3 1", "corrected b 5 1", "corrected a 0.7 2", "open a 1 ");
  }

  @Test
  void aRetractionSubtractsAndSaysWhatItSupersedes() {
    Cli run = Cli.run("replay", Cli.scenario("retraction"), "--engine both --format json");

    JsonNode correction = run.json().at("/results/2");
    assertThat(run.exit()).isZero();
    assertThat(run.json().at("/results/1/count").asInt()).isEqualTo(1);
    assertThat(correction.get("count").asInt()).isEqualTo(2);
    assertThat(correction.get("sum").asText()).isEqualTo("24");
    assertThat(correction.at("/supersedes/0/revision").asInt()).isEqualTo(1);
    assertThat(correction.get("reason").asText())
        .isEqualTo("retraction order-2 arrived late and was backfilled");
  }

  @Test
  void aNamedPolicyCanBePicked() {
    Cli run = Cli.run("replay", Cli.scenario("skewed-sensor"), "--policy guarded --engine sweep");

    assertThat(run.out())
        .startsWith("With guarded and 10s windows: 20,000 accepted, 0 corrected, 0 late.");
  }
}
