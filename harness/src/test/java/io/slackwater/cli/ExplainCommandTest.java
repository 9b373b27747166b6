package io.slackwater.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainCommandTest {

  @Test
  void aBackfilledEventSupersedesItsWindowsClaimWithTheSameBytesEachTime() {
    Object[] command = {
      "explain", Cli.scenario("backfill"), "--on-late backfill --event backfill-10 --format json"
    };

    Cli run = Cli.run(command);

    JsonNode state = run.json().get("timeState");
    assertThat(run.json().get("neededLagMs").asLong()).isEqualTo(34_000);
    assertThat(state.at("/time/watermark/value").asText()).isEqualTo("2026-01-01T00:00:52.000Z");
    assertThat(state.at("/time/revision/status").asText()).isEqualTo("backfilled");
    assertThat(state.at("/claimState/claims").findValuesAsText("status"))
        .containsExactly("superseded", "supported");
    assertThat(Cli.run(command).out()).isEqualTo(run.out());
  }

  @Test
  void aRetractionTakesItsValueOutOfTheWindow() {
    Cli run = Cli.run("explain", Cli.scenario("retraction"), "--line 9");

    assertThat(run.exit()).isZero();
    assertThat(run.out().replace('\n', ' '))
        .contains(
            "retraction order-2 was late",
            "count 3 and sum 274",
            "brought it to count 2 and sum 24");
  }

  @Test
  void aLocalDayFollowsTheCalendar(@TempDir Path folder) throws IOException {
    Path tape =
        Files.writeString(
            folder.resolve("t.csv"), "event_time\n2026-03-08T12:00:00Z\n2026-03-09T12:00:00Z\n");

    JsonNode window =
        Cli.run(
                "explain",
                tape,
                "--window 1d --window-zone America/New_York --lag 0 --line 2 --format json")
            .json()
            .get("window");

    assertThat(window.get("start").asText()).isEqualTo("2026-03-08T05:00:00.000Z");
    assertThat(window.get("end").asText()).isEqualTo("2026-03-09T04:00:00.000Z");
    assertThat(window.get("status").asText()).isEqualTo("settled");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--lag 1s|Name one thing to explain",
        "--event a --line 2|Name one thing to explain",
        "--event nobody|Ids here look like \"backfill-10\"",
        "--line 99|The nearest before it is line 11",
        "--event backfill-10 --at 2026-01-01T00:01:00Z|had arrived by",
        "--event backfill-10 --id none|no id field",
        "--line 2 --window-key a|goes with --window-at"
      })
  void aSubjectThatCannotBeFoundIsRefusedWithAdvice(String flags, String advice) {
    Cli run = Cli.run("explain", Cli.scenario("backfill"), flags);

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains(advice);
  }

  @Test
  void aWindowOfADayShowsBothOfItsDates(@TempDir Path own) throws IOException {
    Path tape = Files.writeString(own.resolve("t.csv"), "id,event_time\na,2026-07-02T02:00:00Z\n");

    Cli run =
        Cli.run("explain", tape, "--window 1d --window-zone America/New_York --lag 0 --event a");

    assertThat(run.out().replace('\n', ' ')).contains("2026-07-01 04:00:00–2026-07-02 04:00:00");
  }
}
