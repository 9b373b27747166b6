package io.slackwater.report.html;

import static io.slackwater.report.html.Chromium.report;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.BoundingBox;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.Media;
import com.sun.net.httpserver.HttpServer;
import io.slackwater.cli.Cli;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The backfill scenario's report, used as a reader would. */
@Tag("slow")
class ReportIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private static final String AT_THE_START =
      "0 in bins + 0 in the gutter + 0 in flight = 0 arrivals";
  private static final List<String> AT_THE_END =
      List.of(
          "7 in bins + 3 in the gutter + 0 in flight = 10 arrivals",
          "10 in bins + 0 in the gutter + 0 in flight = 10 arrivals");

  private static Path backfill;

  @BeforeAll
  static void writeTheReport(@TempDir Path folder) {
    backfill = report(folder, "compare", Cli.scenario("backfill"));
  }

  @Test
  void tenStepsLeaveSevenInBinsAndThreeInTheGutter() {
    Page page = CHROMIUM.open(backfill);
    press(page, "Restart");
    assertThat(sums(page)).containsOnly(AT_THE_START);

    IntStream.range(0, 7).forEach(step -> press(page, "Step"));
    assertThat(sums(page).get(0))
        .isEqualTo("6 in bins + 1 in the gutter + 0 in flight = 7 arrivals");

    IntStream.range(0, 3).forEach(step -> press(page, "Step"));
    assertThat(sums(page)).isEqualTo(AT_THE_END);
    assertThat(page.locator(".side").first().locator(".bin.shut").count()).isEqualTo(4);
    assertThat(page.locator(".side").last().locator(".bin.shut").count()).isEqualTo(1);
  }

  @Test
  void theSumAddsUpInEveryFrameOfPlay() {
    Page page =
        CHROMIUM.open(backfill, new Browser.NewPageOptions(), each -> each.clock().install());
    page.clock().pauseAt("2999-01-01T00:00:00Z");
    page.getByLabel("Speed").selectOption("4×");
    press(page, "Play");

    int mostInFlight = 0;
    for (int frame = 0; frame < 40; frame++) {
      page.clock().runFor(100);
      for (String sum : sums(page)) {
        int[] terms =
            Stream.of(sum.split("\\D+", -1)).limit(4).mapToInt(Integer::parseInt).toArray();
        assertThat(terms[0] + terms[1] + terms[2]).as(sum).isEqualTo(terms[3]);
        mostInFlight = Math.max(mostInFlight, terms[2]);
      }
    }
    assertThat(mostInFlight).isPositive();
    assertThat(sums(page)).isEqualTo(AT_THE_END);
  }

  @Test
  void theScrubberFollowsTheArrivalClock() {
    Page page = CHROMIUM.open(backfill);
    Locator scrubber = page.getByLabel("Arrival clock");

    // The first arrival is at 7 s, and the seventh at 62 s.
    scrubber.fill("56000");
    assertThat(page.locator(".clock b").textContent()).isEqualTo("00:01:02");
    assertThat(sums(page).get(0)).endsWith("= 7 arrivals");
    scrubber.press("ArrowLeft");
    assertThat(sums(page).get(0)).startsWith("6 in bins + 0 in the gutter");
  }

  @Test
  void aLagOf54SecondsAcceptsAllTen() {
    Page page = CHROMIUM.open(backfill);
    slide(page, "Lag", "18s");
    assertThat(totals(page)).containsExactly("7 accepted 70%", "0 corrected 0%", "3 late 30%");
    slide(page, "Lag", "54s");

    assertThat(totals(page)).containsExactly("10 accepted 100%", "0 corrected 0%", "0 late 0%");
  }

  @Test
  void allowedLatenessTurnsLateEventsIntoCorrections() {
    Page page = CHROMIUM.open(backfill);

    // They need 34, 42 and 50 s, and 18 + 24 is 42.
    slide(page, "Lag", "18s");
    slide(page, "Allowed lateness", "24s");

    assertThat(totals(page)).containsExactly("7 accepted 70%", "2 corrected 20%", "1 late 10%");
  }

  @Test
  void theSettingsFollowTheSlidersAndCopiedResets(@TempDir Path folder) {
    Path file =
        report(
            folder,
            "compare",
            Cli.ROOT.resolve("scenarios/tapes/backfill.csv"),
            "--window 12s --lag 18s --engine sweep");
    Page page = CHROMIUM.open(file, Chromium.still(), each -> each.clock().install());
    page.evaluate(
        "() => { navigator.clipboard.writeText = async text => { window.copied = text; }; }");

    slide(page, "Lag", "24s");
    assertThat(page.locator("#settings").textContent()).doesNotContain("allowedLateness");
    slide(page, "Allowed lateness", "5s");
    Locator copy = page.locator(".snippet button").first();
    copy.click();

    assertThat((String) page.evaluate("copied"))
        .contains(
            "forBoundedOutOfOrderness(Duration.ofSeconds(24))",
            "allowedLateness(Duration.ofSeconds(5))");
    assertThat(page.locator("#settings").textContent())
        .contains("INTERVAL '24.001' SECOND", "lag: 24s\nallowed-lateness: 5s");
    assertThat(copy.textContent()).isEqualTo("Copied");
    page.clock().runFor(3_000);
    assertThat(copy.textContent()).isEqualTo("Copy");
  }

  @Test
  void afterBackThePickersAgreeWithWhatIsShown() {
    Page page = CHROMIUM.open(backfill);
    page.locator("#who-policy").getByLabel("lag 54s").check();

    page.navigate("about:blank");
    page.goBack();

    assertThat(page.locator("#who-title").textContent())
        .endsWith(page.locator("#who-policy label:has(:checked)").textContent());
  }

  @Test
  void onAPhoneATapNearABallShowsItsStoryAndLateIsInSight() {
    Page page =
        CHROMIUM.open(
            backfill, Chromium.still().setViewportSize(360, 640).setHasTouch(true), each -> {});
    Locator ball = page.getByLabel("backfill-02, accepted").first();
    ball.evaluate("each => each.scrollIntoView({block: 'end'})");
    BoundingBox box = ball.boundingBox();

    page.touchscreen().tap(box.x + box.width / 2, box.y - 12);

    Locator story = page.locator(".story").first();
    assertThat(story.textContent()).contains("backfill-02");
    assertThat(story.boundingBox().y + story.boundingBox().height).isBetween(0.0, 641.0);
    for (String table : List.of("#policy-table", "#windows-table")) {
      BoundingBox late = page.locator(table + " th:text-is('Late')").boundingBox();
      assertThat(late.x + late.width).as(table).isLessThanOrEqualTo(360);
    }
  }

  @Test
  void aBallTellsItsStoryAndItsCorrectionByPointerOrKeyboard() {
    Page page = CHROMIUM.open(backfill);
    Locator stories = page.locator(".story");

    page.getByLabel("backfill-09, late").click();
    assertThat(stories.first().textContent())
        .contains("so it was late", "revision 2 of 00:00:12 – 00:00:24: count 1 → 2");
    assertThat(stories.last().textContent()).contains("backfill-09", "so it was accepted");

    page.getByLabel("backfill-09, late").press("ArrowRight");
    assertThat(stories.first().textContent()).contains("backfill-10");
  }

  @Test
  void aFeedsAgeIsWorkedOutWhenThePageIsOpened() {
    Page page =
        CHROMIUM.open(
            backfill, Chromium.still(), each -> each.clock().setFixedTime("2026-01-11T12:00:00Z"));

    assertThat(page.locator(".chips li").first().textContent())
        .startsWith("backfill · 10 days old");
  }

  @Test
  void itFitsAPhoneInTheDarkAndPrintsInTheLight() {
    Page page =
        CHROMIUM.open(
            backfill,
            Chromium.still().setViewportSize(360, 700).setColorScheme(ColorScheme.DARK),
            each -> {});
    String paper = "getComputedStyle(document.body).backgroundColor";

    assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(360);
    assertThat(page.evaluate(paper)).isEqualTo("rgb(15, 22, 29)");
    page.emulateMedia(new Page.EmulateMediaOptions().setMedia(Media.PRINT));
    assertThat(page.evaluate(paper)).isEqualTo("rgb(255, 255, 255)");
    assertThat(page.locator("#transport").isVisible()).isFalse();
    assertThat(page.locator("#arrivals").innerText()).contains("Watermark under lag 18s");
  }

  @Test
  void theSecurityPolicyForbidsTheNetwork() throws IOException {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.start();
    try {
      Page page = CHROMIUM.open(backfill);

      Object outcome =
          page.evaluate(
              "port => fetch(`http://localhost:${port}/`, {mode: 'no-cors'}).then(() => 'answered', () => 'refused')",
              server.getAddress().getPort());

      assertThat(outcome).isEqualTo("refused");
      page.close();
      assertThat(CHROMIUM.takeProblems())
          .anyMatch(problem -> problem.contains("Content Security Policy"));
    } finally {
      server.stop(0);
    }
  }

  @Test
  void markupFromATapeStaysText(@TempDir Path folder) throws IOException {
    String markup = "</script><img src=x onerror=console.log(1)><!--{{page}}";
    Path tape =
        Files.writeString(
            folder.resolve("<b>.csv"),
            """
            event_time,arrival_time,source,key,id
            2026-01-01T00:00:01Z,2026-01-01T00:00:02Z,%1$s,%1$s,a
            2026-01-01T00:01:01Z,2026-01-01T00:01:02Z,%1$s,%1$s,b
            2026-01-01T00:00:02Z,2026-01-01T00:01:03Z,%1$s,%1$s,%1$s
            """
                .formatted(markup));

    Page page =
        CHROMIUM.open(
            report(
                folder,
                "compare",
                tape,
                "--window 10s --lag 0,1m --on-late backfill --engine sweep"));

    for (String place : List.of(".chips", "#who", ".story h4", "#ledger")) {
      assertThat(page.locator(place).first().textContent()).as(place).contains(markup);
    }
    assertThat(page.locator("footer").textContent()).contains("<b>.csv");
    assertThat(page.locator("img, footer b").count()).isZero();
  }

  @Test
  void theUntouchedSlidersAndTheSettingsShowOnePolicyWhichASwipeDoesNotChange() {
    Page page =
        CHROMIUM.open(
            backfill, Chromium.still().setViewportSize(360, 640).setHasTouch(true), each -> {});
    Locator chart = page.locator("#trade-off-chart svg");
    chart.scrollIntoViewIfNeeded();
    BoundingBox box = chart.boundingBox();

    page.touchscreen().tap(box.x + 80, box.y + box.height / 2);

    assertThat(page.locator(".slider b").first().textContent()).isEqualTo("54s");
    assertThat(page.locator(".snippet figcaption").first().textContent()).contains("lag 54s");
    page.mouse().click(box.x + 80, box.y + box.height / 2);
    assertThat(page.locator(".snippet figcaption").first().textContent()).contains("the sliders");
  }

  private static void press(Page page, String button) {
    page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName(button).setExact(true))
        .press("Enter");
  }

  private static void slide(Page page, String label, String to) {
    Locator slider =
        page.getByRole(AriaRole.SLIDER, new Page.GetByRoleOptions().setName(label).setExact(true));
    slider.press("Home");
    for (int i = 0; i < 100 && !to.equals(slider.getAttribute("aria-valuetext")); i++) {
      slider.press("ArrowRight");
    }
    assertThat(slider.getAttribute("aria-valuetext")).isEqualTo(to);
  }

  private static List<String> sums(Page page) {
    return page.locator(".sum").allTextContents();
  }

  private static List<String> totals(Page page) {
    return page.locator("#totals p").allTextContents();
  }
}
