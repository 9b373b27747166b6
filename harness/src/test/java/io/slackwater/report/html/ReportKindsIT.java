package io.slackwater.report.html;

import static io.slackwater.report.html.Chromium.report;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import io.slackwater.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Every kind of window, tape and outcome makes a whole page, which says what is special about it.
 */
@Tag("slow")
class ReportKindsIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private static final String USE_EVERY_CONTROL =
      """
      () => {
        for (const select of document.querySelectorAll("select")) {
          select.selectedIndex = select.length - 1;
          select.dispatchEvent(new Event("change"));
        }
        document.querySelectorAll("input[type=radio], .transport button:not(.primary)").forEach(each => each.click());
        for (const slider of document.querySelectorAll("input[type=range]")) {
          slider.value = slider.max;
          slider.dispatchEvent(new Event("input"));
        }
        document.querySelectorAll("details").forEach(each => each.open = true);
      }
      """;

  @ParameterizedTest(name = "{0} {1} {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          compare | tapes/backfill.csv   | --window 24s --slide 12s --lag 20s --engine sweep        | missed some windows but not all
          compare | tapes/backfill.csv   | --session-gap 8s --lag 0 --allowed-lateness 0,40s        | no exact curve exists
          compare | tapes/backfill.csv   | --window 1d --window-zone Asia/Tokyo --lag 0 --engine sweep | 09:01:03 Asia/Tokyo
          compare | calm.yaml            | --rules kafka-streams --lag 2s,1m                        | Each partition keeps its own time
          compare | retraction.yaml      | --engine sweep                                           | Retraction order-2 arrived within allowed lateness
          compare | tapes/backfill.csv   | --arrival-time none --window 12s --lag 0 --engine sweep  | This tape has no arrival times
          compare | skewed-sensor.yaml   | --engine sweep --totals-only                             | as --totals-only asks
          compare | backfill.yaml        | --lag 0..999s:1s --engine sweep                          | 12 of 1,000 rows
          compare | backfill.yaml        | --at 2025-12-31T00:00:00Z --engine sweep                 | No event had reached a window
          compare | quiet-partition.yaml | --engine sweep                                           | never published, so never late
          tune    | backfill.yaml        | --no-verify                                              | recommended
          tune    | backfill.yaml        | --max-wait 40s                                           | nothing to paste
          tune    | quiet-partition.yaml | --no-verify                                              | No lag can be recommended
          """)
  void thePageIsWhole(
      String command, String input, String flags, String said, @TempDir Path folder) {
    Page page =
        CHROMIUM.open(report(folder, command, Cli.ROOT.resolve("scenarios/" + input), flags));

    assertThat(page.locator("main").textContent()).contains(said);
    page.evaluate(USE_EVERY_CONTROL);
    page.waitForFunction(
        "() => [...document.querySelectorAll('.behind')].every(each => each.querySelector('table'))");
    assertThat(page.locator("main").innerHTML())
        .doesNotContain("NaN", "undefined", "Infinity", ">null<");
    assertThat(page.locator("main").innerText()).doesNotContainPattern("(?i)\\blive\\b");
  }

  @Test
  void aWatermarkThatTheExcerptNoLongerFollowsIsShownAsALowerBound(@TempDir Path folder) {
    Page page =
        CHROMIUM.open(report(folder, "compare", Cli.scenario("skewed-sensor"), "--engine sweep"));

    // The excerpt ends when the slowest policy, which is not on show, closes its last lid.
    assertThat(page.locator(".machine .name").first().textContent())
        .startsWith("watermark at least");
  }

  @Test
  void worstFirstPutsTheWindowWithMostLateEventsOnTop(@TempDir Path folder) throws IOException {
    Path tape =
        Files.writeString(
            folder.resolve("tape.csv"),
            Stream.of("01", "11", "31", "02", "12", "13")
                .collect(joining("Z\n2026-01-01T00:00:", "event_time\n2026-01-01T00:00:", "Z\n")));
    Page page =
        CHROMIUM.open(report(folder, "compare", tape, "--window 10s --lag 1m,0 --engine sweep"));

    page.getByLabel("Worst first").check();

    assertThat(page.locator("#windows-table tbody tr").first().locator("td").allTextContents())
        .containsExactly("00:00:10 – 00:00:20", "settled", "1", "0", "2", "1", "−2", "+2");
  }
}
