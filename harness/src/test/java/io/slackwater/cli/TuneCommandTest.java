package io.slackwater.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuneCommandTest {
  private static final Path TAPE = Cli.ROOT.resolve("scenarios/tapes/backfill.csv");

  @TempDir Path folder;

  @Test
  void findsTheLeastLagToTheMillisecondAndConfirmsItOnFlink() {
    JsonNode tuning = Cli.run("tune", TAPE, "--window 12s --target 100% --format json").json();

    assertThat(tuning.at("/recommended/lagMs").asLong()).isEqualTo(46_001);
    assertThat(tuning.at("/rounded/lagMs").asLong()).isEqualTo(50_000);
    assertThat(tuning.at("/percentileRule/lagMs").asLong()).isEqualTo(47_000);
    assertThat(tuning.get("curve").findValuesAsText("lagMs"))
        .containsExactly("0", "27001", "39001", "46001");
    assertThat(tuning.get("confirmation").toString())
        .isEqualTo("{\"events\":10,\"wholeTape\":true,\"disagreement\":null}");
    assertThat(tuning.get("candidates").findValuesAsText("peakOpenWindows"))
        .containsExactly("2", "5", "6", "6", "6");
  }

  @Test
  void aFinalTargetAddsTheLeastAllowedLateness() {
    JsonNode recommended =
        tune(TAPE, "--window 12s --target 80% --final-target 100%").json().get("recommended");

    assertThat(
            List.of(
                recommended.get("lagMs").asLong(), recommended.get("allowedLatenessMs").asLong()))
        .containsExactly(27_001L, 19_000L);
  }

  @Test
  void aTargetOutOfReachSaysWhatCanBeHadAndWhoIsInTheWay() {
    Cli run = tune(TAPE, "--window 12s --target 100% --max-wait 30s");

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.json().get("recommended").isNull()).isTrue();
    assertThat(run.json().at("/shortfall/best/accepted").asInt()).isEqualTo(8);
    assertThat(run.json().at("/shortfall/inTheWay/sources").toString())
        .isEqualTo("[{\"name\":\"backfill\",\"late\":2}]");
  }

  @Test
  void theHoldoutShowsALagThatTheRestOfTheTapeBreaks() throws IOException {
    Path tape =
        Files.writeString(
            folder.resolve("t.csv"), "event_time\n1\n11\n21\n31\n41\n51\n61\n71\n55\n81\n");

    Cli run = tune(tape, "--time-unit s --window 10s --target 99%");

    assertThat(run.json().get("holdout").toString())
        .isEqualTo(
            "{\"lagMs\":0,\"received\":3,\"accepted\":2,\"meetsTarget\":false,\"marginLagMs\":14000}");
    assertThat(run.err()).contains("too short to support 99%", "at least 300");
  }

  @Test
  void aStalledStreamGetsNoRecommendationAndNoJobFile() {
    Cli run =
        Cli.run(
            "tune",
            Cli.scenario("quiet-partition"),
            "--format json --write",
            folder.resolve("job.yaml"));

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.json().get("recommended").isNull()).isTrue();
    assertThat(run.err()).contains("Silent partition 3");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void theJobFileHoldsWhatWasTunedAndReplays() {
    Path job = folder.resolve("job.yaml");

    Cli.run(
        "tune",
        TAPE,
        "--window 12s --target 80% --final-target 100% --max-wait 30s --max-ahead 5m --no-verify --write",
        job);

    assertThat(job)
        .content()
        .contains(
            "lag: 30s",
            "allowed-lateness: 20s",
            "max-ahead: 5m",
            "watermark-interval: 200ms",
            "source: source");
    assertThat(Cli.run("compare", job, "--engine sweep --max-late 0").exit()).isZero();
  }

  @Test
  void noOutputMayReplaceTheTape() throws IOException {
    Path tape = Files.copy(TAPE, folder.resolve("t.csv"));

    Cli run =
        Cli.run(
            "tune",
            tape,
            "--window 12s --write",
            Files.createSymbolicLink(folder.resolve("job.txt"), tape));

    assertThat(run.exit()).isEqualTo(2);
    assertThat(tape).hasSameBinaryContentAs(TAPE);
  }

  @ParameterizedTest
  @CsvSource({
    "flink-sql, 46002, INTERVAL '50' SECOND",
    "kafka-streams, 46001, 'ofSizeAndGrace(Duration.ofSeconds(12), Duration.ofSeconds(50))'"
  })
  void otherRulesGetTheirOwnLagAndSetting(String rules, long lag, String setting) {
    JsonNode tuning = tune(TAPE, "--window 12s --target 100% --rules " + rules).json();

    assertThat(tuning.at("/recommended/lagMs").asLong()).isEqualTo(lag);
    assertThat(tuning.get("settings"))
        .singleElement()
        .matches(snippet -> snippet.get("text").asText().contains(setting));
  }

  @Test
  void sessionsAreSearchedOnFlinkAndSaidToBeTheBestTried() throws IOException {
    Path tape = Files.writeString(folder.resolve("t.csv"), "event_time\n0\n100\n40\n");

    Cli run = tune(tape, "--time-unit ms --session-gap 10ms --target 100%");

    assertThat(run.json().at("/recommended/lagMs").asLong()).isEqualTo(51);
    assertThat(run.err()).contains("best that was tried");
  }

  private static Cli tune(Path tape, String flags) {
    return Cli.run("tune", tape, "--no-verify --format json", flags);
  }

  @Test
  void theJobFileSpellsOutWhatWasGuessedFromTheWholeTape() throws IOException {
    Path tape =
        Files.writeString(
            folder.resolve("t.csv"),
            "ts,arrival_time\n13/01/2026 10:00,1768298400\n14/01/2026 10:00,1768384800\n");
    Path job = folder.resolve("job.yaml");
    tune(tape, "--window 1d --order file --write " + job);
    Path later =
        Files.writeString(
            folder.resolve("later.csv"), "ts,arrival_time\n01/02/2026 10:00,1769940000\n");

    assertThat(job)
        .content()
        .contains("key: none", "time-unit: arrival-time=s", "day-order: day-first", "order: file");
    assertThat(
            Cli.run("compare", job, later, "--engine sweep --format json")
                .json()
                .at("/policies/0/windows/0/start")
                .asText())
        .isEqualTo("2026-02-01T00:00:00.000Z");
  }

  @ParameterizedTest
  @CsvSource({"20, 1", "3601, 0"})
  void theJobFileIsTunedUnderTheGuardThatItHas(long ahead, int late) throws IOException {
    Path tape =
        Files.writeString(
            folder.resolve("t.csv"),
            "event_time,arrival_time\n1,1\n%d,2\n3,3\n21,21\n".formatted(2 + ahead));
    Path job = folder.resolve("job.yaml");

    Cli run =
        Cli.run(
            "tune",
            tape,
            "--time-unit s --window 10s --target 60% --max-wait 0 --no-verify --write",
            job);

    assertThat(job).content().contains("max-ahead: 5m\n");
    assertThat(run.err().contains("moves no watermark")).isEqualTo(late == 0);
    assertThat(lateUnder(job, "--rules flink")).isEqualTo(late);
    assertThat(lateUnder(job, "--rules flink-sql")).isPositive();
    assertThat(lateUnder(job, "--max-ahead none")).isPositive();
    assertThat(
            lateUnder(
                Files.writeString(job, "{topic: orders, tape: t.csv, time-unit: s, window: 10s}"),
                "--lag 0"))
        .isEqualTo(late);
  }

  private static int lateUnder(Path job, String flags) {
    return Cli.run("compare", job, "--engine sweep --format json", flags)
        .json()
        .at("/policies/0/totals/late")
        .asInt();
  }

  @Test
  void theJobFileGuardsATapeWithNoArrivalTimes() throws IOException {
    Path tape = Files.writeString(folder.resolve("t.csv"), "event_time\n1\n11\n5\n21\n");
    Path job = folder.resolve("job.yaml");
    tune(tape, "--time-unit s --window 10s --target 75% --max-wait 0 --write " + job);

    Cli guard = Cli.run("compare", job, "--engine sweep --max-late 10% --format json");

    assertThat(guard.exit()).isEqualTo(1);
    assertThat(guard.json().at("/policies/0/totals/late").asInt()).isEqualTo(1);
    assertThat(guard.err()).contains("watermarks move after every event", "max-ahead is left out");
    assertThat(Cli.run("compare", job, "--max-ahead 1s").exit()).isEqualTo(2);
    assertThat(Cli.run("compare", job, "--watermark-interval 1s").exit()).isEqualTo(2);
  }

  @Test
  void thePresentLagIsJudgedAndThePageRepeatsTheTerminalsWarnings() throws IOException {
    Path tape = Files.writeString(folder.resolve("t.csv"), "ts,amount\n1,1\n30,1\n2,2\n31,\n");
    Path page = folder.resolve("report.html");

    Cli run =
        tune(
            tape,
            "--time-unit s --value amount --window 10s --lag 5s --no-verify --report " + page);

    assertThat(run.json().get("conclusion").asText())
        .contains(
            "It loses no event, where your present 5s loses 1 event worth 2 (50% of the value).");
    assertThat(Files.readString(page))
        .contains("Take care.</b> &quot;amount&quot; is missing from 1 of 4 events");
  }

  @Test
  void theTextGivesOneAnswerAndVerboseTheRest() {
    String flags = "--window 12s --target 80% --no-verify";
    assertThat(Cli.run("tune", TAPE, flags).out())
        .contains("max-ahead: 5m", "max-lost: 20%")
        .doesNotContain("percentile rule", "Ways to complete results");
    assertThat(Cli.run("tune", TAPE, flags, "--verbose").out())
        .contains("percentile rule", "use this", "Ways to complete results");
  }
}
