package io.slackwater.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.slackwater.testbed.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AutoLagCommandsTest {
  private static final String AUTO = "--window 10s --lag auto --target 99% --max-lag 5m";

  @TempDir static Path folder;
  private static Path steady;
  private static Path rising;

  @BeforeAll
  static void writeTapes() throws IOException {
    steady = tape("steady.csv", 1);
    rising = tape("rising.csv", 10);
  }

  @Test
  void itHoldsItsTargetWhereALagThatWasRightBeforeDoesNot() {
    Cli compared = Cli.run("compare", rising, AUTO.replace("auto", "2s,auto"), "--format json");
    JsonNode auto = compared.json().at("/policies/1");

    assertThat(compared.json().at("/policies/0/totals/late").asInt()).isGreaterThan(2000);
    assertThat(auto.at("/totals/late").asInt()).isBetween(200, 300);
    assertThat(auto.at("/auto/maxLagMs").asInt()).isEqualTo(300_000);
    assertThat(auto.at("/lagMs").asInt()).isBetween(2000, 30_000);
  }

  @Test
  void aTableWithManyFiguresStillNamesItsPoliciesAndGivesTheMeanLag() {
    Cli compared =
        Cli.run(
            "compare",
            rising,
            AUTO.replace("auto", "auto,0"),
            "--slide 5s --engine sweep --on-late backfill");

    assertThat(compared.out()).contains("\nlag auto ", "\nlag 0s ").containsPattern("mean\\slag");
  }

  @Test
  void tuneSaysWhichKindOfLagIsBetter() {
    String flags = "--window 10s --target 99% --no-verify --format json";

    assertThat(Cli.run("tune", rising, flags).json().at("/auto/better").asBoolean()).isTrue();
    assertThat(Cli.run("tune", steady, flags).json().at("/auto/text").asText())
        .startsWith("A fixed lag is better");
  }

  @Test
  void replayExplainAndTheJobAgreeOnTheLeastFixedLag() throws IOException {
    String flags = AUTO + " --watermark-interval 200ms";
    JsonNode late =
        Cli.run("replay", rising, flags, "--engine sweep --format json").json().path("late");
    Cli.run("run", rising, flags, "--output", folder.resolve("out"));
    List<JsonNode> produced = Json.lines(folder.resolve("out/late.jsonl"));
    JsonNode last = late.get(late.size() - 1);
    long neededMillis = last.path("neededLagMs").asLong();
    String line = "--line " + last.path("line");
    String fixed = "--window 10s --watermark-interval 200ms %s --lag %dms";

    assertThat(produced)
        .map(record -> record.path("neededLagMs"))
        .containsExactlyInAnyOrderElementsOf(late.findValues("neededLagMs"));
    assertThat(Cli.run("explain", rising, flags, line).out()).contains("was late", "tunes itself");
    assertThat(Cli.run("explain", rising, fixed.formatted(line, neededMillis)).out())
        .contains("was accepted");
    assertThat(Cli.run("explain", rising, fixed.formatted(line, neededMillis - 1)).out())
        .contains("was late");
  }

  @ParameterizedTest
  @CsvSource({
    "--window 10s --lag auto --target 99%, --max-lag 5m",
    "--window 10s --lag 5s --target 99%, goes with --lag auto",
    "--window 10s --lag auto --target 100% --max-lag 1m, below 100%",
    "--session-gap 10s --lag auto --target 99% --max-lag 1m, tumbling and sliding",
    AUTO + " --clock arrival, event clock",
    AUTO + " --min-lag 1h, more than max-lag"
  })
  void whatItCannotDoIsRefusedWithTheCause(String flags, String cause) {
    Cli refused = Cli.run("compare", steady, flags);

    assertThat(refused.exit()).isEqualTo(2);
    assertThat(refused.err()).contains(cause);
  }

  /** 30,000 events, of which the last third is delayed so many times longer. */
  private static Path tape(String name, int rise) throws IOException {
    var random = new Random(1);
    var lines = new StringBuilder("event_time,arrival_time,value\n");
    for (long event = 0; event < 30_000; event++) {
      long arrival = 1_700_000_000_000L + event * 100;
      long delay = (long) (random.nextExponential() * 1000 * (event < 20_000 ? 1 : rise));
      lines.append("%d,%d,1234.56\n".formatted(arrival - delay, arrival));
    }
    return Files.writeString(folder.resolve(name), lines);
  }
}
