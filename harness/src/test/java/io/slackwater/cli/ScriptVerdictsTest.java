package io.slackwater.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a budget and tune make of a script that would not work as it is deployed. */
@Tag("slow")
class ScriptVerdictsTest {
  private static final long START = 1_772_442_000_000L;
  private static final String KAFKA = "'connector' = 'kafka'";
  private static final String TUMBLE =
      "TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND))";
  private static final String COUNTS =
      "SELECT window_end, COUNT(*) AS n FROM " + TUMBLE + " GROUP BY window_start, window_end";
  private static final String TEMPORAL_JOIN =
      """
      CREATE VIEW latest AS SELECT k, v, ts FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts DESC) AS n FROM rates) WHERE n = 1;
      SELECT t.millis, t.v * r.v AS paid FROM t JOIN latest FOR SYSTEM_TIME AS OF t.ts AS r ON t.k = r.k""";

  private final List<String> records = new ArrayList<>();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'kafka'      |                                                    |                 | 240 |
          'kinesis'    |                                                    |                 | 121 |
          'kinesis'    | SET 'parallelism.default' = '2';                   |                 | 240 |
          'kinesis', 'scan.parallelism' = '2' |                             |                 | 121 |
          'filesystem' | SET 'parallelism.default' = '5';                   |                 | 240 |
          'kafka'      | SET 'parallelism.default' = '3';                   |                 | 240 | spare-reader
          'kafka'      | SET 'table.exec.resource.default-parallelism'='3'; |                 | 240 | spare-reader
          'kafka', 'scan.parallelism' = '3' |                               |                 | 240 | spare-reader
          'kafka'      | SET 'parallelism.default' = '3'; RESET;            |                 | 240 |
          'kafka'      | SET 'parallelism.default' = '3';                   | --readers 2     | 240 |
          'kafka'      |                                                    | --partition-count 3 | 240 | stalled-partition
          'kafka', 'scan.watermark.idle-timeout' = '9 s' |                  | --readers 3     | 240 |
          'kinesis', 'scan.watermark.idle-timeout' = '9 s' |                | --readers 3     | 240 | spare-reader
          'kafka'      | SET 'pipeline.auto-watermark-interval' = '0';      |                 | 240 | no-watermarks
          'kinesis'    | SET 'pipeline.auto-watermark-interval' = '0';      |                 | 121 |
          'kafka', 'scan.watermark.emit.strategy' = 'on-event' | SET 'pipeline.auto-watermark-interval' = '0'; | | 240 |
          'kafka'      |                                                    | --lag 1h        | 240 | nothing-published
          """)
  void twoPartitionsThirtySecondsApartFareAsTheyAreRead(
      String connector, String settings, String flags, long counted, String blocker)
      throws IOException {
    for (int second = 0; second < 120; second++) {
      add(0, second + 30, second + 30);
      add(1, second, second + 30);
    }
    Cli run =
        compare(
            Objects.toString(settings, "") + table("t", "'connector' = " + connector) + COUNTS,
            ("--max-lost 0% " + Objects.toString(flags, "")).strip());

    assertThat(run.json().at("/policies/0/outputs/0/columns/0/published").asLong())
        .isCloseTo(counted, within(1L));
    assertThat(codes(run))
        .isEqualTo(Stream.ofNullable(counted < 240 ? "skewed-source" : blocker).toList());
    assertThat(run.exit()).isEqualTo(counted == 240 && blocker == null ? 0 : 1);
  }

  @Test
  void aTapeThatNamesNoPartitionsHasNoSpareReader() throws IOException {
    IntStream.range(0, 30)
        .forEach(second -> records.add("{\"millis\":%d}".formatted(START + second * 1000L)));
    assertThat(compare(table("t", KAFKA) + COUNTS, "--max-lost 0% --readers 4").exit()).isZero();
  }

  @Test
  void theScriptsIntervalLetsInWhatComesBeforeItsTick() throws IOException {
    add(0, 16, 16);
    add(0, 2, 17);
    add(0, 40, 40);
    String script = table("t", KAFKA) + COUNTS;

    assertThat(compare(script, "--max-lost 0%").exit()).isOne();
    assertThat(
            compare("SET 'pipeline.auto-watermark-interval' = '10 s';" + script, "--max-lost 0%")
                .exit())
        .isZero();
  }

  @Test
  void aQuietTableStallsAJoinUntilItMayIdle() throws IOException {
    add(0, 0, 0);
    Path rates = Files.write(folder.resolve("rates.jsonl"), records);
    IntStream.range(1, 60).forEach(second -> add(0, second, second));
    String script = table("t", KAFKA) + table("rates", KAFKA) + TEMPORAL_JOIN;
    String flags = "--table rates=" + rates;

    Cli stalled = compare(script, "--max-lost 100% " + flags);
    Cli tuned = run("tune", script, flags);

    assertThat(stalled.exit()).isOne();
    assertThat(stalled.json().at("/findings/0/culprits/0").asText()).isEqualTo("rates");
    assertThat(stalled.json().path("conclusion").asText()).doesNotContain("are right");
    assertThat(tuned.exit()).isOne();
    assertThat(codes(tuned)).containsExactly("stalled-input");
    assertThat(tuned.json().path("recommended").isNull()).isTrue();
    assertThat(
            compare(
                    "SET 'table.exec.source.idle-timeout' = '10 s';" + script,
                    "--max-lost 0% " + flags)
                .exit())
        .isZero();
  }

  @Test
  void aPartitionThatFallsSilentNearTheEndIsOnlyAWarning() throws IOException {
    for (int second = 0; second < 300; second++) {
      add(second < 200 ? second % 2 : 0, second, second);
    }
    Cli run = compare(table("t", KAFKA) + COUNTS, "--max-lost 0%");

    assertThat(codes(run)).containsExactly("stalled-partition");
    assertThat(run.exit()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          Asia/Shanghai | TO_TIMESTAMP_LTZ(millis, 3)                       |                     | false
          Asia/Shanghai | CAST(TO_TIMESTAMP_LTZ(millis, 3) AS TIMESTAMP(3)) |                     | true
          Europe/Berlin | TO_TIMESTAMP_LTZ(millis, 3)                       |                     | true
          UTC           | TO_TIMESTAMP_LTZ(millis, 3)                       | , INTERVAL '6' HOUR | false
          UTC           | TO_TIMESTAMP_LTZ(millis, 3) - INTERVAL '6' HOUR   |                     | true
          """)
  void shiftedDaysLosePunctualRowsUnlessTheAdviceIsTaken(
      String zone, String time, String offset, boolean sound) throws IOException {
    IntStream.range(0, 100).forEach(hour -> add(0, hour * 3600, hour * 3600));
    Cli run =
        compare(
            "SET 'table.local-time-zone' = '%s';".formatted(zone)
                + table("t", KAFKA).replace("TO_TIMESTAMP_LTZ(millis, 3)", time)
                + COUNTS.replace("'10' SECOND", "'1' DAY" + Objects.toString(offset, "")),
            "--max-lost 0%");

    assertThat(run.json().at("/policies/0/outputs/0/columns/0/truth").asLong()).isEqualTo(100);
    assertThat(codes(run)).isEqualTo(sound ? List.of() : List.of("unaligned-window"));
    assertThat(run.exit()).isEqualTo(sound ? 0 : 1);
  }

  @Test
  void checkpointsFlushMostOfWhatAShiftedWindowWouldLose() throws IOException {
    IntStream.range(0, 100).forEach(hour -> add(0, hour * 3600, hour * 3600));
    String script = table("t", KAFKA) + COUNTS.replace("'10' SECOND", "'1' DAY, INTERVAL '6' HOUR");
    String published = "/policies/0/outputs/0/columns/0/published";

    assertThat(compare(script, "--lag 0").json().at(published).asLong()).isLessThan(85);
    assertThat(
            compare("SET 'execution.checkpointing.interval' = '1 s';" + script, "--lag 0")
                .json()
                .at(published)
                .asLong())
        .isGreaterThan(95);
  }

  @Test
  void aKeyedSinkOfAnAppendingQueryHasEveryRowJudged() throws IOException {
    addOneLate();
    JsonNode output =
        compare(
                table("t", KAFKA)
                    + "CREATE TABLE alerts (k STRING, n BIGINT, ends TIMESTAMP(3), PRIMARY KEY (k) NOT ENFORCED) WITH ('connector' = 'jdbc');"
                    + "INSERT INTO alerts SELECT k, COUNT(*), window_end FROM %s GROUP BY k, window_start, window_end"
                        .formatted(TUMBLE),
                "--lag 0")
            .json()
            .at("/policies/0/outputs/0");

    assertThat(output.path("rowKey")).hasToString("[\"k\",\"ends\"]");
    assertThat(output.at("/rows/truth").asLong()).isEqualTo(3);
    assertThat(output.at("/rows/wrong").asLong()).isOne();
  }

  @Test
  void aTopNIsMatchedByWindowAndRankAndOnlyItsAmountsAreSummed() throws IOException {
    addOneLate();
    JsonNode output =
        compare(
                table("t", KAFKA)
                    + """
                    SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY total DESC) AS place
                      FROM (SELECT window_start, window_end, k, MIN(v) AS least, AVG(v) AS mean, SUM(v) / COUNT(*) AS ratio,
                          COUNT(DISTINCT v) AS kinds, SUM(v) / 100.0 AS total
                        FROM %s GROUP BY k, window_start, window_end)) WHERE place <= 2"""
                        .formatted(TUMBLE),
                "--lag 0")
            .json()
            .at("/policies/0/outputs/0");

    assertThat(output.path("rowKey")).hasToString("[\"window_start\",\"window_end\",\"place\"]");
    assertThat(output.path("columns").findValuesAsText("name")).containsExactly("total");
  }

  @Test
  void aRowKeyThatTrueRowsShareIsNotUsed() throws IOException {
    addOneLate();
    JsonNode found =
        compare(table("t", KAFKA) + "SELECT k, v FROM (SELECT * FROM t ORDER BY ts)", "--row-key k")
            .json();

    assertThat(found.at("/policies/0/outputs/0/rowKey").isNull()).isTrue();
    assertThat(found.path("warnings").toString()).contains("--row-key is not used");
  }

  @Test
  void aSinkOfLateRowsNeitherLeadsNorSpendsTheBudget() throws IOException {
    addOneLate();
    Cli run =
        compare(
            table("t", KAFKA) + "SELECT k FROM t WHERE ts <= CURRENT_WATERMARK(ts);" + COUNTS,
            "--lag 0 --max-lost 50%");

    assertThat(run.json().at("/policies/0/outputs/0/rows/extra").asLong()).isOne();
    assertThat(run.json().path("conclusion").asText())
        .startsWith("With lag 0s, 1 of 3 rows is wrong in select 2");
    assertThat(run.exit()).isZero();
  }

  @Test
  void tuneCountsTheFalseAlertsThatAShortLagRaises() throws IOException {
    addOneLate();
    Cli run = run("tune", table("t", KAFKA) + COUNTS + " HAVING COUNT(*) < 2", "--target 100%");

    assertThat(run.json().at("/recommended/lagMs").asLong()).isGreaterThan(6_000);
  }

  @ParameterizedTest
  @CsvSource({"RESET;, true", "SET 'table.exec.state.ttl' = '1 d';, false"})
  void aGroupingThatIsNoWindowAggregateHasNoLagToTune(String settings, boolean grows)
      throws IOException {
    addOneLate();
    Cli run =
        run(
            "tune",
            settings + table("t", KAFKA) + COUNTS.replace("window_start, ", ""),
            "--target 99%");

    assertThat(codes(run)).containsExactly("watermark-unused");
    assertThat(run.json().at("/findings/0/message").asText().contains("grows without end"))
        .isEqualTo(grows);
    assertThat(run.json().path("recommended").isNull()).isTrue();
    assertThat(run.exit()).isZero();
  }

  @Test
  void aSettingThatIsNotAppliedIsNamedUnlessItIsHarmless() throws IOException {
    addOneLate();
    Cli run =
        compare(
            "SET 'pipeline.name' = 'a';\nSET 'execution.state-recovery.path' = 's3://b';"
                + table("t", KAFKA)
                + COUNTS,
            "--lag 0");

    assertThat(run.json().path("warnings"))
        .singleElement()
        .asString()
        .contains("job.sql:2", "execution.state-recovery.path");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'scan.watermark.idle-timout' = '1 s'     | TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' DAY) | Did you mean
          'scan.idle-timeout' = '1 s'              | TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' DAY) | Flink refuses the option
          'scan.watermark.alignment.group' = 'g'   | TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' DAY) | must be set
          'topic' = 't' | HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '1' DAY)      | 86,400 windows
          'topic' = 't' | CUMULATE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '1' DAY) | the limit is 10,000
          """)
  void whatFlinkOrALimitWouldRefuseIsRefused(String option, String window, String reason)
      throws IOException {
    addOneLate();
    Cli run =
        compare(
            table("t", KAFKA + ", " + option) + "SELECT * FROM TABLE(" + window + ")", "--lag 0");

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err().replace('\n', ' ')).contains("job.sql:", reason);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "parallelism: 4",
        "allowed-lateness: 1m",
        "policies: [{lag: 1m}]",
        "idle-timeout: 1m"
      })
  void aFilesKeyThatAScriptWouldIgnoreIsRefused(String key) throws IOException {
    addOneLate();
    Cli run =
        run(
            "tune",
            table("t", KAFKA) + COUNTS,
            Files.writeString(folder.resolve("job.yaml"), key).toString());

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err())
        .contains(key.substring(0, key.indexOf(':')), "does not go with a SQL script");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        COUNTS + " HAVING COUNT(*) > 1000 UNION ALL SELECT CAST(ts AS TIMESTAMP(3)), v FROM t",
        COUNTS + " UNION ALL SELECT CAST(ts AS TIMESTAMP(3)), v FROM t",
        "SELECT MIN(n) FROM (" + COUNTS + ") UNION ALL SELECT v FROM t",
        "SELECT a.v, b.v FROM t a LEFT JOIN (SELECT * FROM t WHERE v > 1) b ON a.millis = b.millis AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '1' SECOND"
      })
  void rowsThatNeverWaitDoNotHideAStall(String query) throws IOException {
    IntStream.range(0, 120).forEach(second -> add(second % 2, second, second));

    assertThat(codes(compare(table("t", KAFKA) + query, "--max-lost 0%"))).isEmpty();
    assertThat(compare(table("t", KAFKA) + query, "--max-lost 0% --readers 3").exit()).isOne();
  }

  @Test
  void anAlertThatOnlyTheLastWindowRaisesIsNoStall() throws IOException {
    IntStream.range(0, 65).forEach(second -> add(0, second, second));

    assertThat(
            compare(table("t", KAFKA) + COUNTS + " HAVING COUNT(*) < 10", "--max-lost 0%").exit())
        .isZero();
  }

  @Test
  void aPartitionWhoseClockCrawlsStallsTheOthers() throws IOException {
    for (int second = 0; second < 600; second++) {
      add(0, second, second);
      add(1, second / 20, second);
    }
    Cli run = compare(table("t", KAFKA) + COUNTS, "--max-lost 0%");

    assertThat(run.json().at("/findings/0/message").asText())
        .startsWith("The slow clock of partition 1");
    assertThat(run.exit()).isOne();
  }

  @Test
  void aHintThatEndsAStatementIsFollowed() throws IOException {
    IntStream.range(0, 60).forEach(second -> add(second % 2, second, second));

    assertThat(
            codes(
                compare(
                    table("raws", KAFKA)
                        + "SELECT v, COUNT(*) OVER (ORDER BY ts) FROM raws /*+ OPTIONS('scan.parallelism' = '3') */;",
                    "--max-lost 0%")))
        .containsExactly("spare-reader");
  }

  @Test
  void aPatternsLeastAndMeanAreNotSummed() throws IOException {
    IntStream.range(0, 60).forEach(second -> add(0, second, second));
    Cli run =
        compare(
            table("t", KAFKA)
                + """
      SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts
        MEASURES MIN(A.v) AS least, AVG(A.v) AS mean, SUM(A.v) AS total PATTERN (A{3}) DEFINE A AS A.v > 0)""",
            "--lag 0");

    assertThat(run.json().at("/policies/0/outputs/0/columns").findValuesAsText("name"))
        .containsExactly("total");
  }

  private void addOneLate() {
    add(0, 1, 1);
    add(0, 16, 16);
    add(0, 3, 17);
    add(0, 27, 27);
  }

  private void add(int partition, int second, int arrivalSecond) {
    records.add(
        "{\"k\":\"a\",\"v\":%d,\"millis\":%d,\"arrival_time\":%d,\"partition\":%d}"
            .formatted(
                1 + second % 7,
                START + second * 1000L,
                START + arrivalSecond * 1000L + 50,
                partition));
  }

  private static String table(String name, String options) {
    return "CREATE TABLE %s (k STRING, v INT, millis BIGINT, ts AS TO_TIMESTAMP_LTZ(millis, 3), WATERMARK FOR ts AS ts - INTERVAL '5' SECOND) WITH ('format' = 'json', %s);\n"
        .formatted(name, options);
  }

  private Cli compare(String script, String flags) throws IOException {
    return run("compare", script, flags);
  }

  private Cli run(String command, String script, String flags) throws IOException {
    return Cli.run(
        command,
        Files.writeString(folder.resolve("job.sql"), script),
        Files.write(folder.resolve("t.jsonl"), records),
        flags,
        "--format json");
  }

  private static List<String> codes(Cli run) {
    return run.json().path("findings").findValuesAsText("code");
  }
}
