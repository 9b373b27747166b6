package io.slackwater.report.html;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slackwater.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the data in a report to what the commands print, with no browser. */
@Tag("slow")
class ReportDataTest {
  private static final String DATA_TAG = "<script id=\"data\" type=\"application/json\">";

  @TempDir Path folder;

  @Test
  void theSlidersReadWhatACompareOfThoseWaitsCounts() throws IOException {
    Path tape = disorderedTape();
    JsonNode tradeOff =
        data("compare", tape, "--window 10s --lag 1s --engine sweep").get("tradeOff");
    List<Long> stops = items(tradeOff.get("stops")).map(JsonNode::asLong).toList();
    String some =
        IntStream.range(0, stops.size())
            .filter(i -> i % 17 == 0)
            .mapToObj(i -> stops.get(i) + "ms")
            .collect(joining(","));

    JsonNode policies =
        Cli.run(
                "compare",
                tape,
                "--window 10s --engine sweep --totals-only --format json --lag",
                some,
                "--allowed-lateness",
                some)
            .json()
            .get("policies");

    assertThat(policies.size()).isGreaterThan(15);
    for (JsonNode policy : policies) {
      long lag = policy.get("lagMs").asLong();
      long taken = reading(tradeOff, lag + policy.get("allowedLatenessMs").asLong());
      assertThat(reading(tradeOff, lag)).isEqualTo(policy.at("/totals/accepted").asLong());
      assertThat(tradeOff.get("received").asLong() - taken)
          .isEqualTo(policy.at("/totals/late").asLong());
    }
  }

  @Test
  void theLedgerIsTheStartOfWhatReplayPublishes() throws IOException {
    Path tape = disorderedTape();
    String flags = "--window 10s --lag 0 --allowed-lateness 5s --on-late backfill --engine sweep";
    List<String> published =
        items(Cli.run("replay", tape, flags, "--format json").json().get("results"))
            .filter(result -> !result.get("kind").asText().equals("on-time"))
            .map(ReportDataTest::revision)
            .toList();

    JsonNode ledger = data("compare", tape, flags).at("/replays/0/ledger");

    assertThat(ledger.get("count").asInt()).isEqualTo(published.size()).isGreaterThan(200);
    assertThat(items(ledger.get("entries")).map(ReportDataTest::revision))
        .isEqualTo(published.subList(0, 200));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--window 10s",
        "--window 20s --slide 5s",
        "--window 10s --clock arrival",
        "--window 10s --watermark-interval 2s"
      })
  void eachBallFindsItsLidAsItsFateSays(String flags) throws IOException {
    JsonNode page =
        data("compare", disorderedTape(), flags, "--lag 0,8s --allowed-lateness 6s --engine sweep");
    var fates = new HashSet<String>();

    for (JsonNode replay : page.get("replays")) {
      JsonNode track = replay.get("track");
      assertThat(track.get("balls")).hasSameSizeAs(page.at("/excerpt/arrivals"));
      for (int i = 0; i < track.get("balls").size(); i++) {
        int earlier = i;
        long closed =
            items(track.get("rises"))
                .filter(rise -> rise.get("seen").asInt() <= earlier)
                .mapToLong(rise -> rise.get("closedThroughMs").asLong())
                .max()
                .orElse(Long.MIN_VALUE);
        JsonNode ball = track.get("balls").get(i);
        long end = track.get("bins").get(ball.get("bin").asInt()).get("endMs").asLong();
        assertThat(ball.get("fate").asText())
            .isEqualTo(end > closed ? "accepted" : end + 6_000 > closed ? "corrected" : "late");
        fates.add(ball.get("fate").asText());
      }
    }
    assertThat(fates).hasSize(3);
    assertThat(page.at("/excerpt/note").asText()).contains("around the worst one", "random sample");
  }

  @Test
  void tooManyWindowsAreSummedIntoRowsThatKeepTheTotalsAndTheFileStaysSmall() throws IOException {
    JsonNode page =
        data("compare", disorderedTape(), "--window 10ms --lag 0..29s:1s --engine sweep");

    assertThat(page.at("/details/0/windows/perRow").asInt()).isGreaterThan(1);
    for (JsonNode detail : page.get("details")) {
      JsonNode policy = page.get("policies").get(detail.get("policy").asInt());
      assertThat(columnSum(detail, 2)).isEqualTo(policy.at("/totals/accepted").asLong());
      assertThat(columnSum(detail, 4)).isEqualTo(policy.at("/totals/late").asLong());
      assertThat(columnSum(detail, 8)).isEqualTo(policy.at("/change/late").asLong());
    }
    assertThat(Files.size(folder.resolve("report.html"))).isLessThan(5_000_000);
  }

  @Test
  void aStalledStreamIsReplayedWhereItStalled() throws IOException {
    JsonNode page = data("compare", Cli.scenario("quiet-partition"), "--engine sweep");
    JsonNode bins = page.at("/replays/0/track/bins");
    JsonNode rises = page.at("/replays/0/track/rises");

    assertThat(page.at("/excerpt/note").asText()).contains("where the watermark stalled");
    assertThat(rises.get(rises.size() - 1).get("closedThroughMs").asLong())
        .isBetween(
            bins.get(0).get("endMs").asLong(), bins.get(bins.size() - 2).get("endMs").asLong());
  }

  @Test
  void whereMostEventsAreLateSoAreMostBalls() throws IOException {
    JsonNode balls =
        data("compare", Cli.scenario("skewed-sensor"), "--engine sweep")
            .at("/replays/0/track/balls");

    // 87% of the tape is late.
    assertThat(
            items(balls).filter(ball -> ball.get("fate").asText().equals("late")).count()
                / (double) balls.size())
        .isBetween(0.8, 0.95);
  }

  @Test
  void aFewLateEventsAreNotCrowdedOutOfTheReplayByCorrections() throws IOException {
    JsonNode page =
        data("compare", Cli.scenario("phones"), "--lag 0 --allowed-lateness 80s --engine sweep");

    assertThat(page.at("/policies/0/totals/late").asInt()).isBetween(1, 10);
    assertThat(items(page.at("/replays/0/track/balls")).map(ball -> ball.get("fate").asText()))
        .contains("late");
  }

  @Test
  void theSameCommandWritesTheSameFile() throws IOException {
    Object[] command = {"compare", disorderedTape(), "--window 10s --lag 0,5s --engine sweep"};
    byte[] first = Files.readAllBytes(Chromium.report(folder, command));

    assertThat(Chromium.report(folder, command)).hasBinaryContent(first);
  }

  @Test
  void aReportThatWouldReplaceTheTapeIsRefusedBeforeAnyWork() throws IOException {
    Path tape =
        Files.copy(Cli.ROOT.resolve("scenarios/tapes/backfill.csv"), folder.resolve("tape.csv"));

    Cli run = Cli.run("compare", tape, "--window 12s --lag 0 --report", tape);

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(tape).hasSameBinaryContentAs(Cli.ROOT.resolve("scenarios/tapes/backfill.csv"));
  }

  private Path disorderedTape() throws IOException {
    return Files.writeString(
        folder.resolve("disorder.yaml"),
        """
        version: 1
        generate: {start: "2026-03-02T09:00:00Z", events: 15000, seed: 7, rate: 20, keys: 5, sources: 40, offline: 10%, offline-for: 20s}
        """);
  }

  private JsonNode data(Object... command) throws IOException {
    String html = Files.readString(Chromium.report(folder, command));
    return new ObjectMapper().readTree(html.substring(html.indexOf(DATA_TAG) + DATA_TAG.length()));
  }

  private static long reading(JsonNode tradeOff, long waitMillis) {
    return items(tradeOff.get("readings"))
        .filter(point -> point.get(0).asLong() <= waitMillis)
        .mapToLong(point -> point.get(1).asLong())
        .max()
        .orElseThrow();
  }

  private static long columnSum(JsonNode detail, int column) {
    return items(detail.at("/windows/rows")).mapToLong(row -> row.get(column).asLong()).sum();
  }

  private static String revision(JsonNode result) {
    return Stream.of("key", "revision", "count", "kind", "reason")
        .map(field -> result.get(field).asText())
        .collect(joining(" "));
  }

  private static Stream<JsonNode> items(JsonNode array) {
    return StreamSupport.stream(array.spliterator(), false);
  }
}
