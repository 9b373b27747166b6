package io.slackwater.report.html;

import static io.slackwater.report.html.Chromium.report;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.BoundingBox;
import io.slackwater.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the page says of awkward tapes, of money, and of a team's own SQL. */
@Tag("slow")
class ReportFiguresIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

  @TempDir Path folder;

  @Test
  void whoIsLateOffersEveryPolicyTellsLongNamesApartAndCountsEventsWithNoSource()
      throws IOException {
    String stem = "plant/".repeat(20);
    Path tape = tape(90, i -> row(i % 10 == 9 ? i - 40 : i, i, i % 30 == 9 ? "" : stem + i % 30));

    Page page = open("compare", tape, "--window 10s --lag 0..11s:1s --engine sweep");

    assertThat(page.locator("#who-policy option").count()).isEqualTo(12);
    page.locator("#who-policy select").selectOption("lag 7s");
    assertThat(page.locator("#who-title").textContent()).endsWith("lag 7s");
    assertThat(page.locator("#who table").first().locator("td:first-child").allTextContents())
        .satisfiesExactly(
            name -> assertThat(name).isEqualTo("(no source)"),
            name -> assertThat(name).contains("…").endsWith("/19"),
            name -> assertThat(name).endsWith("/29"));
  }

  @Test
  void oneWildTimestampSpoilsNeitherTheSlidersNorTheCharts() throws IOException {
    Path tape = tape(30, i -> row(i == 20 ? -86_400 : i % 5 == 4 ? i - 4 : i, i, "a"));

    Page page = open("compare", tape, "--window 1s --lag 0 --engine sweep");

    assertThat(
            page.evaluate(
                "JSON.parse(data.textContent).tradeOff.stops.filter(ms => ms > 1000 && ms < 2000).length"))
        .isEqualTo(19);
    assertThat(page.locator("#event-time-chart, #delay-chart").allTextContents())
        .allMatch(chart -> chart.contains("1 off the scale"));
  }

  @Test
  void aWaitIsNeverNegativeAndAShareNeverRoundsToItsBudget() throws IOException {
    // One of 962 is 0.104%.
    Path tape = tape(962, i -> row(i == 500 ? 0 : i + 20, i, "a"));

    Page page = open("compare", tape, "--window 10s --lag 1s --max-lost 0.1% --engine sweep");

    assertThat(page.locator(".choice").textContent())
        .contains("19s before their window ends", "0.104% late");
    assertThat(page.locator("#policy-table").textContent()).contains("19s early", "0.104%");
  }

  @Test
  void aStalledPolicyDoesNotLookHealthy() {
    Page page = open("compare", Cli.scenario("quiet-partition"), "--engine sweep");

    assertThat(page.locator("#windows-chart g").first().textContent())
        .contains("stalled")
        .doesNotContain("nothing missed");
    assertThat(page.locator("#policy-table tbody tr").first().locator("td").last().textContent())
        .isEqualTo("stalled");
  }

  @Test
  void aSessionIsNamedByItsKey() throws IOException {
    Path tape = tape(4, i -> row(i, i, i < 2 ? "door" : "gate"));

    Page page = open("compare", tape, "--key source --session-gap 5s --lag 0");

    assertThat(page.locator("#windows-table td:nth-child(2)").allTextContents())
        .containsExactly("door", "gate");
  }

  @Test
  void moneyTheBaselineAndALagThatTunesItselfAreShown() throws IOException {
    Path before =
        Files.move(tape(200, i -> row(i, i, "shop" + i % 2)), folder.resolve("before.csv"));
    Path tape = tape(200, i -> row(i % 10 == 9 ? i - 40 : i, i, "shop" + i % 2));

    Page page =
        open(
            "compare",
            tape,
            "--window 10s --lag 1s,auto --target 99% --max-lag 1m --by value --each source --engine sweep --baseline",
            before);

    assertThat(page.locator(".choice").first().textContent()).contains("50 of value is lost (10%)");
    assertThat(page.locator(".blocks tbody tr").first().locator("td").allTextContents())
        .containsExactly("source shop1", "250", "50", "20%");
    assertThat(page.locator(".blocks").textContent()).contains("0% → 10%");
    assertThat(page.locator("#lag-chart").innerText())
        .contains("The lag in force under lag auto", "1m");
  }

  @ParameterizedTest
  @ValueSource(ints = {360, 1100})
  void noLabelOverprintsAnotherAndALagThatTunesItselfFillsItsChart(int width) {
    Page page =
        CHROMIUM.open(
            report(
                folder,
                "compare",
                Cli.scenario("phones"),
                "--engine sweep --lag 1s,2s,3s,4s,5s,30s,auto --target 99% --max-lag 1h"),
            Chromium.still().setViewportSize(width, 700),
            each -> {});

    assertThat(
            page.evaluate(
                """
        () => {
          const labels = [...document.querySelectorAll("svg text")].map((it) => [it.textContent, it.getBoundingClientRect()]);
          const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
          return labels.flatMap(([name, a], i) => labels.slice(i + 1)
            .filter(([, b]) => shared(a, b, "left", "right") > 1 && shared(a, b, "top", "bottom") > 3)
            .map(([other]) => name + " on " + other));
        }"""))
        .isEqualTo(List.of());
    assertThat(page.locator("#lag-chart path").last().boundingBox().height)
        .isGreaterThan(page.locator("#lag-chart svg").boundingBox().height / 3);
  }

  @Test
  void aTuningShowsItsAlternatives() {
    Page page = open("tune", Cli.scenario("backfill"), "--no-verify");

    assertThat(page.locator(".blocks").textContent())
        .contains("Ways to complete results", "--allowed-lateness");
  }

  @Test
  void aTuningIsSetAgainstThePresentLag() {
    Page page = open("tune", Cli.scenario("backfill"), "--no-verify", "--lag", "19s");

    assertThat(page.locator(".choice").first().textContent()).contains("lag 19s", "present");
    assertThat(page.locator(".choice").last().textContent()).contains("recommended");
    assertThat(page.locator("#settings").textContent()).contains("lag: 50s").doesNotContain("19s");
  }

  @Test
  void aScriptsPageHasItsTotalsAndWrongRowsInSightOnAPhone() {
    Path file =
        report(
            folder,
            "compare",
            Cli.ROOT.resolve("scenarios/revenue.sql"),
            Cli.ROOT.resolve("scenarios/tapes/revenue.csv"));

    Page page = CHROMIUM.open(file, Chromium.still().setViewportSize(360, 640), each -> {});

    assertThat(page.locator("h1").textContent()).contains("12 of 281 rows", "1.4% low");
    assertThat(page.locator("table").nth(1).textContent())
        .contains("With nothing late", "total", "1.4% low");
    assertThat(page.locator("details details > summary").allInnerTexts())
        .hasSize(12)
        .anyMatch(row -> row.contains(", not "))
        .anyMatch(row -> row.startsWith("Missing, with these true values"));
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)");
    assertThat(
            page.evaluate(
                "[...document.querySelectorAll('td')].every(td => td.getBoundingClientRect().right <= 360)"))
        .isEqualTo(true);
  }

  @ParameterizedTest
  @CsvSource({"1280, 720", "390, 844"})
  void aJobsPageSaysHowMuchWhyAndWhatToChangeOnItsFirstScreenAndEachRowOpens(
      int width, int height) {
    String tapes =
        Stream.of("orders", "payments", "shops")
            .map(name -> "--table %s=../scenarios/tapes/takings/%1$s.csv".formatted(name))
            .collect(joining(" "));
    Path file =
        report(folder, "compare", Cli.ROOT.resolve("scenarios/takings.sql"), tapes, "--lag 5s,2m");

    Page page = CHROMIUM.open(file, Chromium.still().setViewportSize(width, height), each -> {});

    for (String answer : List.of("revenue is 5.6% low", "An idle timeout let", "Cure: SET")) {
      BoundingBox box = page.getByText(answer).first().boundingBox();
      assertThat(box.y + box.height).as(answer).isLessThan(height);
    }
    Locator policy = page.locator(".blocks > details").last();
    policy.locator("summary").first().click();
    assertThat(policy.locator("table").first().isVisible()).isFalse();
    policy.locator("details > summary").nth(1).click();
    assertThat(policy.locator("details[open]").last().innerText())
        .contains("payments:", "wallet", "IntervalJoin");
    assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(width);
  }

  @Test
  void aTargetInMoneyIsNotDrawnOnTheCountsAndTodaysLagIsInTheTableOfKeys() {
    Page page =
        open("tune", Cli.scenario("revenue"), "--by value --each key --target 99% --no-verify");

    assertThat(page.locator("#trade-off-chart .target").count()).isZero();
    assertThat(page.locator(".blocks").textContent())
        .contains("under lag 5s", "22.4%", "under lag 9m", "Gross value");
    assertThat(page.locator("#late-value").textContent()).contains("worth 0 gross");
    page.locator(".slider input").first().press("Home");
    assertThat(page.locator("#late-value").textContent()).contains("worth 1,407.93 gross (1.3%)");
  }

  @Test
  void aPageWhoseSettingsFollowNoSliderDoesNotSayThatTheyDo() {
    assertThat(
            open("compare", Cli.scenario("six-events"), "--session-gap 2s")
                .locator("#follow-sliders")
                .isVisible())
        .isFalse();
    assertThat(
            open("compare", Cli.scenario("six-events"), "--engine sweep")
                .locator("#follow-sliders")
                .isVisible())
        .isTrue();
  }

  @Test
  void refundsThatCancelOutStillShowAndControlCharactersAreSpelledOut() throws IOException {
    Path tape =
        Files.writeString(
            folder.resolve("t\u202e.csv"),
            "event_time,key,value\n1,a,60\n31,a,0\n2,\u009b\u0007,5\n3,a,-5\n");
    Path file =
        report(folder, "compare", tape, "--time-unit s --window 10s --lag 0 --engine sweep");

    assertThat(CHROMIUM.open(file).locator(".choice").textContent())
        .contains("0 net, 10 gross of value is lost (14.3%)");
    assertThat(Files.readString(file)).doesNotContain("\u202e", "\u009b", "\u0007");
  }

  private Page open(Object... command) {
    return CHROMIUM.open(report(folder, command));
  }

  private Path tape(int events, IntFunction<String> row) throws IOException {
    return Files.writeString(
        folder.resolve("tape.csv"),
        IntStream.range(0, events)
            .mapToObj(row)
            .collect(joining("\n", "event_time,arrival_time,source,value\n", "\n")));
  }

  private static String row(int happened, int arrived, String source) {
    return "%s,%s,%s,2.50"
        .formatted(START.plusSeconds(happened), START.plusSeconds(arrived), source);
  }
}
