package io.slackwater.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class IdleRuleTest {
  private static final String POLICY = "--window 1m --idle-timeout 10s";
  private static final String RULE = "When all partitions are idle";
  @TempDir Path folder;

  /** Partition 0 reaches 01:10 and partition 1 only 00:20. After a silence, 1 speaks again. */
  private Path tape(int secondOfFast, String lastTime) throws IOException {
    return Files.writeString(
        folder.resolve("tape.csv"),
        """
        partition,event_time,arrival_time
        1,2026-01-01T00:00:19Z,2026-01-01T00:02:00Z
        %s
        1,2026-01-01T%sZ,2026-01-01T00:03:00Z
        """
            .formatted(
                Stream.of(
                        "0,2026-01-01T00:01:10Z,2026-01-01T00:02:0" + secondOfFast + "Z",
                        "1,2026-01-01T00:00:20Z,2026-01-01T00:02:02Z")
                    .sorted(Comparator.comparing(line -> line.substring(23)))
                    .collect(Collectors.joining("\n")),
                lastTime));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "compare --lag 0",
        "compare --lag 0 --watermark-interval 200ms --engine sweep",
        "replay --lag 0 --engine sweep",
        "doctor --lag 0",
        "explain --lag 0 --line 5",
        "tune --target 70% --no-verify"
      })
  void anEventThatOnlyTheJumpMadeLateIsToldOf(String command) throws IOException {
    assertThat(said(command, tape(1, "00:00:30"), POLICY))
        .contains(RULE, "they would count 0 late, not 1.");
  }

  @Test
  void aWindowThatOnlyTheJumpClosedIsToldOf() throws IOException {
    assertThat(
            said(
                "compare --lag 0 --engine sweep --at 2026-01-01T00:02:30Z",
                tape(1, "00:00:30"),
                POLICY))
        .contains("they would count 3 pending, not 1.");
  }

  @Test
  void nothingIsSaidIfTheFastPartitionWasTheLastToGoIdle() throws IOException {
    Cli run = Cli.run("compare --lag 0 --engine sweep --format json", tape(3, "00:00:30"), POLICY);

    assertThat(run.json().at("/policies/0/totals/late").asInt()).isOne();
    assertThat(run.out() + run.err()).doesNotContain(RULE);
  }

  @Test
  void nothingIsSaidIfTheJumpChangedNoCount() throws IOException {
    assertThat(said("compare --lag 0 --engine sweep", tape(1, "00:01:20"), POLICY))
        .doesNotContain(RULE);
  }

  @Test
  void sessionsAreToldOfOnlyIfAnEventCameBehindTheJump() throws IOException {
    String sessions = "--session-gap 5s --idle-timeout 10s";

    assertThat(said("compare --lag 0", tape(1, "00:00:30"), sessions))
        .contains("those releases may count differently");
    assertThat(said("compare --lag 0", tape(1, "00:01:20"), sessions)).doesNotContain(RULE);
  }

  @Test
  void soIsAScript() throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("count.sql"),
            """
            SET 'table.exec.source.idle-timeout' = '10 s';
            CREATE TABLE orders (event_time TIMESTAMP_LTZ(3), WATERMARK FOR event_time AS event_time)
            WITH ('connector' = 'kafka', 'topic' = 'orders', 'format' = 'json',
              'json.timestamp-format.standard' = 'ISO-8601');
            SELECT window_end, COUNT(*) AS n
            FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(event_time), INTERVAL '1' MINUTE))
            GROUP BY window_start, window_end;
            """);

    assertThat(said("compare", script, tape(1, "00:00:30")))
        .contains("those releases may count differently");
    assertThat(said("compare", script, tape(1, "00:01:20"))).contains("rows").doesNotContain(RULE);
  }

  private static String said(Object... args) {
    Cli run = Cli.run(args);
    assertThat(run.exit()).as(run.err()).isLessThan(2);
    return (run.out() + run.err()).replaceAll("\\s+", " ");
  }
}
