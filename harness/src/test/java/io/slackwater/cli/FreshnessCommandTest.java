package io.slackwater.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FreshnessCommandTest {
  @TempDir Path folder;

  @Test
  void silentDeathAlarmsOnEveryFeedThoughAllWasWellAtTheEnd() {
    Cli run = Cli.run("freshness", Cli.scenario("silent-death"), "--format json");

    assertThat(alarms(run)).containsExactly("s0", "s1", "s2");
    assertThat(run.exit()).isOne();
    assertThat(Cli.run("freshness", Cli.scenario("silent-death"), "--now end").exit()).isZero();
  }

  @Test
  void partialDeathAlarmsOnTheOneFeedOfTwelve() {
    Cli run = Cli.run("freshness", Cli.scenario("partial-death"), "--format json");

    assertThat(run.json().get("feeds")).hasSize(12);
    assertThat(alarms(run)).containsExactly("s11");
  }

  @Test
  void launderedRowsRefreshNothingOrAreListed() {
    Cli run = Cli.run("freshness", Cli.scenario("replay-laundering"), "--format json");

    assertThat(alarms(run)).containsExactly("stock");
    assertThat(run.json().at("/feeds/1/watermark").asText()).isEqualTo("2026-03-02T09:25:00.000Z");
    assertThat(run.json().at("/audit/delayed").findValuesAsText("id"))
        .containsExactly("stock-4", "stock-5", "stock-6");
    assertThat(run.json().at("/audit/future").findValuesAsText("id")).containsExactly("stock-7");
    assertThat(run.json().at("/audit/restamped").findValuesAsText("id")).containsExactly("price-6");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "compare --engine sweep",
        "replay --engine sweep",
        "doctor",
        "explain --line 2",
        "freshness"
      })
  void aStaleCopyOfAnyReportSaysHowOldItsDataIs(String command) throws IOException {
    Path report =
        write("report.json", Cli.run(command, Cli.scenario("stale-copy"), "--format json").out());

    Cli later = Cli.run("freshness", Cli.scenario("stale-copy"), report);

    assertThat(later.exit()).isOne();
    assertThat(later.out())
        .contains("2 of 2 feeds are stale", "is 9d old")
        .doesNotContainIgnoringCase("live");
    assertThat(Cli.run("freshness", report, "--now end").exit()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"schema\":\"slackwater.compare/1\",\"tape\":{\"feeds\":[|breaks off",
        "{\"schema\":\"slackwater.compare/1\",\"tape\":{\"feeds\":[null]}}|a feed has no name",
        "{\"tape\":{\"firstEventTime\":\"soon\"},\"schema\":\"slackwater.compare/1\"}|is not a time",
        "{\"schema\":\"slackwater.compare/2\",\"tape\":{}}|a later Slackwater"
      })
  void aDamagedReportIsRefused(String json, String reason) throws IOException {
    Cli run = Cli.run("freshness", write("report.json", json));

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains(reason);
  }

  @Test
  void theWallClockIsTheDefaultAndAShortHistoryIsUnknown() throws IOException {
    JsonNode feed =
        Cli.run("freshness", write("t.csv", "event_time\n2026-06-01T11:57:00Z\n"), "--format json")
            .json()
            .at("/feeds/0");

    assertThat(feed.get("ageMs").asLong()).isEqualTo(180_000);
    assertThat(feed.get("status").asText()).isEqualTo("unknown");
  }

  @Test
  void anEarlierNowLeavesOutWhatCameAfterIt() {
    Cli run =
        Cli.run(
            "freshness",
            Cli.scenario("replay-laundering"),
            "--now 2026-03-02T09:59:00Z --format json");

    assertThat(alarms(run)).containsExactly("prices", "stock");
    assertThat(run.json().get("afterNow").asLong()).isEqualTo(4);
  }

  @Test
  void withoutArrivalTimesAFutureTimestampDoesNotMoveTheTapesEnd() throws IOException {
    String rows =
        IntStream.range(10, 30)
            .mapToObj(second -> "a,2026-01-01T00:00:" + second + "Z\n")
            .collect(joining());

    Cli run =
        Cli.run(
            "freshness",
            write("t.csv", "source,event_time\na,2031-01-01T00:00:00Z\n" + rows),
            "--now end --format json");

    assertThat(run.json().get("now").asText()).isEqualTo("2026-01-01T00:00:29.000Z");
    assertThat(run.json().at("/audit/future/count").asLong()).isOne();
  }

  @Test
  void aFeedsNameCannotBreakOutOfItsPrometheusLabel() throws IOException {
    Path tape =
        write(
            "t.jsonl",
            "{\"source\":\"a\\\"} 1\\nb\\\\\\u001b\",\"event_time\":\"2026-06-01T11:59:58.500Z\"}\n");

    Cli run = Cli.run("freshness", tape, "--cadence tills=5m --format prometheus");

    assertThat(run.out().lines())
        .contains(
            "slackwater_feed_age_seconds{feed=\"a\\\"} 1\\nb\\\\\\\\u001b\"} 1.5",
            "slackwater_feed_alarm{feed=\"tills\"} 1")
        .allMatch(line -> line.startsWith("# ") || line.startsWith("slackwater_"))
        .noneMatch(line -> line.startsWith("slackwater_feed_age_seconds{feed=\"tills\""));
    assertThat(run.exit()).isOne();
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private static List<String> alarms(Cli run) {
    var names = new ArrayList<String>();
    for (JsonNode feed : run.json().get("feeds")) {
      if (feed.get("alarm").asBoolean()) {
        names.add(feed.get("name").asText());
      }
    }
    return names;
  }
}
