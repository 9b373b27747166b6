package io.slackwater.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.rows.LateRecord;
import io.slackwater.rows.OutputRows;
import io.slackwater.rows.RowRun;
import io.slackwater.rows.TapeRecord;
import io.slackwater.rows.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the records that a replay blames to what the same query makes of the tape without them. */
@Tag("slow")
class LateRecordsTest {
  private static final Duration LAG = Duration.ofSeconds(1);
  private static final String TUMBLE =
      "TABLE(TUMBLE(TABLE a, DESCRIPTOR(ts), INTERVAL '5' SECOND))";
  private static final String COUNTS =
      "SELECT COUNT(*), shop, window_start, window_end, SUM(amount) FROM ";
  private static final String BY_WINDOW = " GROUP BY shop, window_start, window_end";
  private static final String ONE_PHASE = "SET 'table.optimizer.agg-phase-strategy' = 'ONE_PHASE';";
  private static final String IDLING =
      "SET 'parallelism.default' = '2'; SET 'table.exec.source.idle-timeout' = '1 s';";
  private static final String HOP =
      "TABLE(HOP(TABLE a, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '6' SECOND))";
  private static final String RANKED =
      "SELECT id FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY %s) AS n FROM %s) WHERE n <= %d";
  private static final String INTERVAL =
      "SELECT a.id, b.id FROM a %s JOIN b ON a.shop = b.shop AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '1' SECOND";

  @TempDir Path folder;
  private int tapes;

  static Stream<Arguments> dropping() {
    return seeded(
        COUNTS + TUMBLE + BY_WINDOW,
        ONE_PHASE + COUNTS + TUMBLE + BY_WINDOW,
        IDLING + COUNTS + TUMBLE + BY_WINDOW,
        "SET 'table.local-time-zone' = 'Europe/Berlin';"
            + COUNTS
            + TUMBLE
            + " WHERE amount > 30"
            + BY_WINDOW,
        "SELECT COUNT(*), shop, TUMBLE_END(ts, INTERVAL '5' SECOND) FROM a GROUP BY shop, TUMBLE(ts, INTERVAL '5' SECOND)",
        "CREATE VIEW v AS SELECT shop, window_time AS t, COUNT(*) AS c FROM "
            + TUMBLE
            + BY_WINDOW
            + ", window_time;"
            + "SELECT SUM(c), window_end FROM TABLE(TUMBLE(TABLE v, DESCRIPTOR(t), INTERVAL '20' SECOND)) GROUP BY window_start, window_end",
        RANKED.formatted("shop, window_start, window_end ORDER BY amount DESC, id", TUMBLE, 2),
        RANKED.formatted("shop, window_start, window_end ORDER BY ts DESC", TUMBLE, 1),
        "SELECT x.id, y.id FROM "
            + TUMBLE
            + " x JOIN "
            + TUMBLE.replace("TABLE a", "TABLE b")
            + " y ON x.shop = y.shop AND x.window_start = y.window_start AND x.window_end = y.window_end",
        "SELECT id, SUM(amount) OVER (PARTITION BY shop ORDER BY ts) FROM a",
        "SELECT id, SUM(amount) OVER (PARTITION BY shop ORDER BY ts ROWS 3 PRECEDING) FROM a",
        RANKED.formatted("amount ORDER BY ts", "a", 1),
        "SELECT id FROM a ORDER BY ts",
        "SELECT * FROM a MATCH_RECOGNIZE (PARTITION BY shop ORDER BY ts MEASURES X.id AS low, Y.id AS high PATTERN (X Y) DEFINE X AS amount < 40, Y AS amount > 60)");
  }

  @ParameterizedTest
  @MethodSource("dropping")
  void theRowsAreTheTruthOfTheTapeWithoutItsLateRecords(String query, long seed)
      throws IOException {
    try (ScriptReplay job = replay(query, seed, record -> false)) {
      List<String> truth = ScriptReplays.truth(job);
      RowRun run = job.run(Trial.ofLag(LAG));

      assertThat(ScriptReplays.rows(run.outputs())).isNotEqualTo(truth);
      try (ScriptReplay without =
          replay(query, seed, record -> run.lateness().find(record) != null)) {
        assertThat(ScriptReplays.truth(without)).isEqualTo(ScriptReplays.rows(run.outputs()));
      }
      assertThat(ScriptReplays.rows(requireNonNull(run.traced()))).isEqualTo(truth);
      assertThat(run.lateness().unknowns()).isEmpty();
    }
  }

  static Stream<Arguments> counting() {
    return Stream.concat(
        dropping()
            .filter(
                it -> it.get()[0].toString().matches(".*SELECT (COUNT\\(\\*\\)|SUM\\(c\\)), .*")),
        seeded(
            COUNTS + HOP + BY_WINDOW,
            ONE_PHASE + COUNTS + HOP + BY_WINDOW,
            COUNTS
                + "TABLE(CUMULATE(TABLE a, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '8' SECOND))"
                + BY_WINDOW,
            "SELECT COUNT(*), shop, HOP_END(ts, INTERVAL '2' SECOND, INTERVAL '6' SECOND) FROM a GROUP BY shop, HOP(ts, INTERVAL '2' SECOND, INTERVAL '6' SECOND)"));
  }

  /** Each query gives a count, and then the key of its row. */
  @ParameterizedTest
  @MethodSource("counting")
  void aWindowsCountIsShortByJustItsCausesAndTheNeededLagIsTheLeast(String query, long seed)
      throws IOException {
    try (ScriptReplay job = replay(query, seed, record -> false)) {
      job.truth(List.of());
      RowRun run = job.run(Trial.ofLag(LAG));
      Function<OutputRows.Row, List<?>> key =
          row -> row.cells().subList(1, Math.min(4, row.cells().size()));
      Map<List<?>, Integer> published =
          run.outputs().get(0).rows().stream().collect(toMap(key, row -> row.number(0).intValue()));

      assertThat(requireNonNull(run.traced()).get(0).rows())
          .allSatisfy(
              row ->
                  assertThat(run.lateness().causesOf(row.lineage()))
                      .hasSize(
                          row.number(0).intValue() - published.getOrDefault(key.apply(row), 0)));
      // How long an idle reader keeps its partial sums depends on the lag.
      for (LateRecord late :
          run.lateness().records().stream().limit(query.startsWith(IDLING) ? 0 : 3).toList()) {
        assertThat(isLate(job, late, 0)).isFalse();
        assertThat(isLate(job, late, -1)).isTrue();
      }
    }
  }

  static Stream<Arguments> matching() {
    return seeded(
        COUNTS
            + "TABLE(SESSION(TABLE a PARTITION BY shop, DESCRIPTOR(ts), INTERVAL '1' SECOND))"
            + BY_WINDOW,
        "SELECT id, window_start, window_end FROM TABLE(SESSION(TABLE a PARTITION BY shop, DESCRIPTOR(ts), INTERVAL '1' SECOND))",
        "SELECT COUNT(*), shop, SESSION_END(ts, INTERVAL '1' SECOND) FROM a GROUP BY shop, SESSION(ts, INTERVAL '1' SECOND)",
        INTERVAL.formatted(""),
        INTERVAL.formatted("LEFT"),
        "CREATE VIEW latest AS SELECT id, shop, ts FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY shop ORDER BY ts DESC) AS n FROM b) WHERE n = 1;"
            + "SELECT a.id, v.id FROM a JOIN latest FOR SYSTEM_TIME AS OF a.ts v ON a.shop = v.shop");
  }

  @ParameterizedTest
  @MethodSource("matching")
  void justTheTrueRowsThatARunLacksHaveCausesAndTheirNeededLagCuresThem(String query, long seed)
      throws IOException {
    try (ScriptReplay job = replay(query, seed, record -> false)) {
      List<String> truth = ScriptReplays.truth(job);
      RowRun run = job.run(Trial.ofLag(LAG));
      List<String> published = ScriptReplays.rows(run.outputs());
      List<OutputRows.Row> lacking =
          requireNonNull(run.traced()).get(0).rows().stream()
              .filter(row -> !published.contains(row.cells().toString()))
              .toList();

      assertThat(lacking)
          .isNotEmpty()
          .allSatisfy(
              row ->
                  assertThat(run.lateness().causesOf(row.lineage()))
                      .as(row.cells().toString())
                      .isNotEmpty());
      assertThat(lacking.stream().flatMap(row -> run.lateness().causesOf(row.lineage()).stream()))
          .containsAll(run.lateness().records());
      long neededMillis =
          run.lateness().records().stream()
              .mapToLong(it -> requireNonNull(it.neededLagMs()))
              .max()
              .orElseThrow();
      assertThat(
              ScriptReplays.rows(job.run(Trial.ofLag(Duration.ofMillis(neededMillis))).outputs()))
          .isEqualTo(truth);
    }
  }

  /** The second reader keeps the first window open, and so does a third that is spare. */
  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void theTapesEndMakesNoRecordLateThatAReaderStillHoldsInAPartialSum(int readers)
      throws IOException {
    Path tape =
        Files.writeString(
            folder.resolve("held.jsonl"),
            """
            {"millis":1772442001000,"partition":1}
            {"millis":1772442008000,"partition":0}
            {"millis":1772442003000,"partition":0}
            """);
    String script =
        """
        SET 'parallelism.default' = '%d';
        CREATE TABLE a (millis BIGINT, ts AS TO_TIMESTAMP_LTZ(millis, 3), WATERMARK FOR ts AS ts)
        WITH ('connector' = 'kafka', 'format' = 'json');
        SELECT COUNT(*), window_end FROM %s GROUP BY window_start, window_end
        """;

    try (ScriptReplay job = ScriptReplays.of(script.formatted(readers, TUMBLE), "a=" + tape)) {
      job.truth(List.of());
      RowRun run = job.run(Trial.ofLag(LAG));

      assertThat(run.lateness().records()).isEmpty();
      assertThat(run.outputs().get(0).rows())
          .extracting(row -> row.number(0).intValue())
          .containsExactlyInAnyOrder(2, 1);
    }
  }

  private static boolean isLate(ScriptReplay job, LateRecord late, long offMillis) {
    return job.run(Trial.ofLag(Duration.ofMillis(requireNonNull(late.neededLagMs()) + offMillis)))
            .lateness()
            .find(new TapeRecord(late.table(), late.line()))
        != null;
  }

  private static Stream<Arguments> seeded(String... queries) {
    return Stream.of(queries)
        .flatMap(query -> Stream.of(1L, 2L).map(seed -> Arguments.of(query, seed)));
  }

  private ScriptReplay replay(String query, long seed, Predicate<TapeRecord> leftOut)
      throws IOException {
    var script = new StringBuilder();
    var tables = new ArrayList<String>();
    for (String name : query.matches(".*\\bb\\b.*") ? List.of("a", "b") : List.of("a")) {
      script.append(
          """
          CREATE TABLE %s (id INT, shop STRING, amount INT, millis BIGINT, ts AS TO_TIMESTAMP_LTZ(millis, 3),
            WATERMARK FOR ts AS ts) WITH ('connector' = 'kafka', 'format' = 'json');
          """
              .formatted(name));
      tables.add(name + "=" + tape(name, new Random(31 * seed + name.hashCode()), leftOut));
    }
    return ScriptReplays.of(script + query, tables.toArray(String[]::new));
  }

  /** A quarter of the records are up to 8 seconds old, and no two times are equal. */
  private Path tape(String name, Random random, Predicate<TapeRecord> leftOut) throws IOException {
    var lines = new ArrayList<String>();
    for (int line = 1; line <= 300; line++) {
      long arrival = 1_772_442_000_000L + line * 400L;
      long delay = random.nextInt(4) == 0 ? 400L * random.nextInt(20) + line : 0;
      String record =
          "{\"id\":%d,\"shop\":\"s%d\",\"amount\":%d,\"millis\":%d,\"arrival_time\":%d,\"partition\":%d}"
              .formatted(
                  line,
                  random.nextInt(3),
                  random.nextInt(100),
                  arrival - delay,
                  arrival,
                  random.nextInt(2));
      if (!leftOut.test(new TapeRecord(name, line))) {
        lines.add(record);
      }
    }
    return Files.write(folder.resolve(++tapes + ".jsonl"), lines);
  }
}
