package io.slackwater.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.rows.OutputRows;
import io.slackwater.rows.RowRun;
import io.slackwater.rows.Trial;
import io.slackwater.rows.Truth;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A replay shares sums only if it is told its trials beforehand, so one that is not is the control.
 */
@Tag("slow")
class SharedSumsTest {
  private static final int RECORDS = 4_000;
  private static final String SCRIPT =
      """
      %s;
      CREATE TABLE t (k STRING, v INT, millis BIGINT, ts AS TO_TIMESTAMP_LTZ(millis, 3), WATERMARK FOR ts AS ts)
      WITH ('connector' = '%s', 'format' = 'json');
      SELECT k, window_end, COUNT(*), AVG(v), MIN(CAST(v AS DECIMAL(30, 2))), MAX(ts)
      FROM TABLE(%s(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '%d' SECOND))
      WHERE v > 5 GROUP BY k, window_start, window_end;
      %s
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SET 'parallelism.default' = '2'                   | kafka      | HOP      | 30 | ""
          SET 'parallelism.default' = '2'                   | kafka      | TUMBLE   | 3  | ""
          SET 'parallelism.default' = '2'                   | filesystem | CUMULATE | 30 | ""
          SET 'parallelism.default' = '4'                   | kafka      | TUMBLE   | 0  | ""
          SET 'pipeline.auto-watermark-interval' = '700ms'  | kafka      | TUMBLE   | 0  | ""
          SET 'pipeline.auto-watermark-interval' = '700ms'  | jdbc       | HOP      | 30 | ""
          SET 'execution.checkpointing.interval' = '3s'     | kafka      | TUMBLE   | 0  | ""
          SET 'table.exec.source.idle-timeout' = '5s'       | kafka      | TUMBLE   | 0  | ""
          SET 'table.exec.source.idle-timeout' = '25s'      | kafka      | TUMBLE   | 0  | ""
          SET 'table.exec.source.idle-timeout' = '25s'; SET 'pipeline.auto-watermark-interval' = '1s' | kafka | TUMBLE | 0 | ""
          SET 'table.local-time-zone' = 'Europe/Berlin'     | kafka      | TUMBLE   | 0  | ""
          SET 'parallelism.default' = '1'                   | kafka      | TUMBLE   | 0  | SELECT k, ts FROM t WHERE v = 7
          """)
  void aRunThatSharesSumsGivesWhatItWouldAlone(
      String setting, String connector, String window, int seconds, String otherQuery)
      throws IOException {

    assertSharingChangesNothing(
        SCRIPT.formatted(setting, connector, window, seconds, otherQuery), tape(true));
  }

  @ParameterizedTest
  @CsvSource({"HOP, 30", "TUMBLE, 3", "CUMULATE, 30"})
  void soItDoesOnATapeWithNoArrivalTimes(String window, int seconds) throws IOException {
    assertSharingChangesNothing(
        SCRIPT.formatted("SET 'parallelism.default' = '2'", "kafka", window, seconds, ""),
        tape(false));
  }

  private static void assertSharingChangesNothing(String script, Path tape) {
    String table = "t=" + tape;
    try (ScriptReplay sharing = ScriptReplays.of(script, table);
        ScriptReplay alone = ScriptReplays.of(script, table)) {
      List<Truth> truth = sharing.truth(List.of(Trial.ofLag(Duration.ofSeconds(1))));

      assertThat(ScriptReplays.rows(truth.stream().map(Truth::output).toList()))
          .isEqualTo(ScriptReplays.truth(alone));
      assertThat(eventTimes(sharing)).isEqualTo(eventTimes(alone));
      for (int lag : List.of(1, 7, 0)) {
        Trial trial = Trial.ofLag(Duration.ofSeconds(lag));
        RowRun run = sharing.run(trial);
        RowRun control = alone.run(trial);
        for (int i = 0; i < truth.size(); i++) {
          OutputRows output = run.outputs().get(i);
          OutputRows expected = control.outputs().get(i);
          assertThat(output.rows())
              .isNotEmpty()
              .containsExactlyInAnyOrderElementsOf(expected.rows());
          assertThat(output.waitsMillis().toLongArray())
              .isEqualTo(expected.waitsMillis().toLongArray());
          assertThat(output.headway()).isEqualTo(expected.headway());
        }
        // A spare reader holds the watermark, so that no window closes and nothing is late.
        assertThat(run.lateness().records().isEmpty())
            .isEqualTo(!control.outputs().get(0).headway().closedAWindow());
        assertThat(run.lateness().records())
            .containsExactlyElementsOf(control.lateness().records());

        assertThat(causes(run)).isEqualTo(causes(control));
      }
    }
  }

  private static List<String> causes(RowRun run) {
    return run.traced() == null
        ? List.of()
        : run.traced().get(0).rows().stream()
            .map(row -> row.cells() + " " + run.lateness().causesOf(row.lineage()))
            .sorted()
            .toList();
  }

  private static List<Long> eventTimes(ScriptReplay job) {
    return LongStream.rangeClosed(1, RECORDS)
        .map(job.timedTapes().get(0).eventTimes())
        .boxed()
        .toList();
  }

  /**
   * Most records move no watermark, and a few are far behind. One partition is silent for 20 s, and
   * the times of another stand still for 40 s.
   */
  private Path tape(boolean hasArrivals) throws IOException {
    var random = new Random(1);
    var lines = new ArrayList<String>();
    for (int i = 0; i < RECORDS; i++) {
      long arrival = 1_800_000_000_000L + 50L * i;
      int partition = random.nextInt(i >= 1_800 && i < 2_200 ? 2 : 3);
      boolean inStandstill = i >= 2_600 && i < 3_400;
      long delay =
          inStandstill && partition == 1
              ? 50L * (i - 2_600)
              : random.nextInt(i % 50 == 0 && !inStandstill ? 40_000 : 3_000);
      lines.add(
          "{\"k\":\"k%d\",\"v\":%d,\"millis\":%d,%s\"partition\":%d}"
              .formatted(
                  random.nextInt(5),
                  random.nextInt(100),
                  arrival - delay,
                  hasArrivals ? "\"arrival_time\":" + arrival + "," : "",
                  partition));
    }
    return Files.write(folder.resolve("t.jsonl"), lines);
  }
}
