package io.slackwater.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Scripts as teams deploy them. Each is the same job on {@link SalesTape}, spelled in another way.
 */
@Tag("slow")
class DeployedScriptsTest {
  private static final String SALES =
      """
      CREATE TABLE sales (shop STRING, amount INT, millis BIGINT, ts AS TO_TIMESTAMP_LTZ(millis, 3), seen AS PROCTIME(),
        WATERMARK FOR ts AS ts - INTERVAL '5' SECOND) WITH ('connector' = 'kafka', 'format' = 'json');
      """;
  private static final String TOTALS =
      """
      SELECT shop, window_end, SUM(amount) AS total
      FROM TABLE(TUMBLE(TABLE sales, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
      GROUP BY shop, window_start, window_end;
      """;
  private static final String BOTH_LAGS = "--lag 5s,30s --format json";
  private static final List<String> EXPECTED = List.of("4 1 1 0", "6 0 0 0");

  @TempDir Path folder;
  private Path tape;

  @BeforeEach
  void writeTheTape() throws IOException {
    tape = SalesTape.in(folder);
  }

  static Stream<String> spellings() {
    String options = "WITH ('connector' = 'kafka', 'format' = 'json')";
    String clean =
"""
CREATE TABLE clean (shop STRING, amount INT, at_time TIMESTAMP_LTZ(3)) WITH ('connector' = 'kafka', 'topic' = '${TOPIC}');
CREATE TABLE again (amount BIGINT, shop STRING, at_time TIMESTAMP_LTZ(3), ts AS at_time, WATERMARK FOR ts AS ts)
  WITH ('connector' = 'kafka', 'topic' = '${TOPIC}');
""";
    String cleaning = "INSERT INTO clean SELECT shop, amount, ts FROM sales;\n";
    return Stream.of(
        SALES.replace(
                options,
                "WITH ('connector.type' = 'kafka', 'connector.version' = 'universal', 'format.type' = 'json')")
            + TOTALS,
        SALES.replace(
                options,
                "WITH ('connector' = 'kafka', 'port' = ${PORT}, 'properties.sasl.jaas.config' = '${secrets.jaas}')")
            + "-- ${UNSET}\nSET 'pipeline.name' = '${UNSET}';\n"
            + TOTALS,
        SALES + TOTALS.replace("'1' MINUTE", "'${MINUTES:-1}' MINUTE"),
        SALES.replace("ts - INTERVAL '5' SECOND", "SOURCE_WATERMARK()") + TOTALS,
        SALES.replace("ts - INTERVAL '5' SECOND", "TIMESTAMPADD(HOUR, -1, ts)") + TOTALS,
        SALES
                .replace("ts - INTERVAL '5' SECOND", "LEAST(ts, NOW())")
                .replace("'kafka'", "'kinesis'")
            + TOTALS,
        "%md\nIt's a notebook.\n%flink.ssql\n"
            + SALES.replace(";", "")
            + "%flink.ssql(type=update, parallelism=1)\n"
            + TOTALS,
        "CREATE CATALOG c WITH ('type' = 'paimon');\nUSE CATALOG c;\nUSE shop;\nDROP TABLE old_sales;\n"
            + SALES
            + "INSERT INTO lake.db.sales "
            + TOTALS,
        SALES.replace("TABLE sales", "TABLE env.cluster.sales")
            + "INSERT INTO totals (s, e, t) "
            + TOTALS.replace("TABLE sales", "TABLE env.cluster.sales"),
        SALES
            + "CREATE TABLE totals (shop STRING, e TIMESTAMP(3), total INT) DISTRIBUTED BY HASH(shop) INTO 4 BUCKETS WITH ('connector' = 'fluss');\nINSERT INTO totals "
            + TOTALS,
        SALES + "CREATE MATERIALIZED TABLE totals FRESHNESS = INTERVAL '1' MINUTE AS " + TOTALS,
        SALES
            + TOTALS.replace(
                "AS total",
                "AS total, NOW() AS a, LOCALTIMESTAMP AS b, UUID() AS c, RAND() * 2 AS d, PROCTIME() AS e, UNIX_TIMESTAMP() AS f, CURRENT_DATE AS g, RAND_INTEGER(9) AS h, CURRENT_TIME AS i"),
        SALES
            + "CREATE VIEW recent AS SELECT * FROM sales WHERE ts BETWEEN CURRENT_TIMESTAMP - INTERVAL '2' MINUTE AND NOW();\n"
            + TOTALS.replace("TABLE sales", "TABLE recent"),
        TOTALS.replace("(ts)", "(sold)"),
        "CREATE VIEW v AS SELECT * FROM sales;\n"
            + TOTALS.replace("(ts)", "(sold)").replace("TABLE sales", "TABLE v"),
        "ALTER TABLE sales ADD ts AS TO_TIMESTAMP_LTZ(millis, 3);\nALTER TABLE sales MODIFY WATERMARK FOR ts AS ts;\n"
            + TOTALS,
        SALES
            + "LOAD MODULE hive;\nINSERT INTO sales SELECT shop, amount, millis FROM sales WHERE amount > 99;\n"
            + TOTALS,
        SALES
            + "CREATE TABLE stamped AS "
            + TOTALS.replace("AS total", "AS total, NOW() AS first_time")
            + "SELECT *, NOW() AS last_time FROM stamped;",
        "ALTER TABLE sales MODIFY WATERMARK FOR millis AS millis - INTERVAL '1' HOUR;\n"
            + TOTALS.replace("(ts)", "(millis)"),
        SALES + clean + cleaning + TOTALS.replace("TABLE sales", "TABLE again"),
        SALES
            + "CREATE TABLE copied (WATERMARK FOR ts AS ts) AS SELECT shop, amount, ts FROM sales;\n"
            + TOTALS.replace("TABLE sales", "TABLE copied"),
        SALES
            + "CREATE TABLE minutes (WATERMARK FOR ts AS ts) AS "
            + TOTALS.replace(
                "window_end, SUM(amount) AS total", "window_start AS ts, SUM(amount) AS amount")
            + TOTALS.replace("TABLE sales", "TABLE minutes"));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void everySpellingGivesTheSameAnswer(String script) throws IOException {
    assertThat(SalesTape.counts(Cli.run("compare", file("job.sql", script), tape, BOTH_LAGS)))
        .isEqualTo(EXPECTED);
  }

  @Test
  void lossCarriesThroughAStageThatTheScriptNamesFirst() throws IOException {
    Path script =
        file(
            "job.sql",
            SALES
                + """
        CREATE TABLE totals (shop STRING, e TIMESTAMP(3), total INT) WITH ('connector' = 'kafka', 'format' = 'json');
        INSERT INTO large SELECT shop, e FROM totals WHERE total > 8;
        INSERT INTO totals
        """
                + TOTALS);

    JsonNode rows =
        Cli.run("compare", script, tape, "--format json").json().at("/policies/0/outputs/0/rows");

    assertThat(List.of(rows.get("truth").asInt(), rows.get("missing").asInt()))
        .containsExactly(4, 2);
  }

  @Test
  void aStageReadsTheUpdatesOfTheOneBefore() throws IOException {
    Path script =
        file(
            "job.sql",
            SALES
                + """
        CREATE TABLE sums (PRIMARY KEY (shop) NOT ENFORCED) AS SELECT shop, SUM(amount) AS total FROM sales GROUP BY shop;
        CREATE TABLE counts AS SELECT shop, COUNT(*) AS n FROM sales GROUP BY shop;
        SELECT SUM(total) AS total, SUM(n) AS n FROM sums JOIN counts ON sums.shop = counts.shop;
        """);

    JsonNode sums =
        Cli.run("compare", script, tape, "--format json")
            .json()
            .at("/policies/0/outputs/2/columns");

    assertThat(sums.findValuesAsText("truth")).containsExactly("127", "7");
  }

  @Test
  void aLookupJoinFindsTheLastRowOfEachKeyInAFileThatHasNoArrivalTimes() throws IOException {
    Path shops = file("shops.csv", "shop,factor\na,7\nb,100\na,10\n");
    Path script =
        file(
            "job.sql",
            SALES
                + """
        CREATE TABLE shops (shop STRING, factor INT, PRIMARY KEY (shop) NOT ENFORCED) WITH ('connector' = 'jdbc');
        CREATE VIEW priced AS
        SELECT /*+ LOOKUP('table'='k', 'retry-predicate'='lookup_miss', 'retry-strategy'='fixed_delay', 'fixed-delay'='1h', 'max-attempts'='3') */
          s.shop, s.amount * k.factor AS amount, s.ts
        FROM sales s LEFT JOIN shops FOR SYSTEM_TIME AS OF s.seen k ON s.shop = k.shop;
        """
                + TOTALS.replace("TABLE sales", "TABLE priced"));

    Cli run =
        Cli.run(
            "compare",
            script,
            tape,
            "--arrival-time arrival_time --table shops=" + shops,
            BOTH_LAGS);

    assertThat(SalesTape.counts(run)).isEqualTo(EXPECTED);
    assertThat(run.json().at("/policies/0/outputs/0/columns/0/truth").asInt())
        .isEqualTo(77 * 10 + 50 * 100);
    assertThat(run.json().get("warnings").toString()).contains("shops are taken not to change");
  }

  @Test
  void aLookupTableMayComeFromASpreadsheetAndLookupsThatFindNoRowAreCounted() throws IOException {
    Path tape =
        Files.writeString(
            folder.resolve("few.csv"),
            "shop,millis\n01,1800000000000\n02,1800000001000\n01,1800000002000\n");
    Path shops =
        Files.writeString(
            folder.resolve("shops.csv"),
            "shop;rate;stock;regoin\n01;0,5;1.234;north\n2;1,5;7;south\n");
    Path script =
        Files.writeString(
            folder.resolve("priced.sql"),
            """
        CREATE TABLE sales (shop STRING, millis BIGINT, seen AS PROCTIME()) WITH ('connector' = 'kafka', 'format' = 'json');
        CREATE TABLE shops (shop STRING, rate DECIMAL(4, 2), stock INT, region STRING) WITH ('connector' = 'jdbc');
        SELECT region, SUM(rate * stock) AS total FROM sales s JOIN shops FOR SYSTEM_TIME AS OF s.seen k ON s.shop = k.shop GROUP BY region;
        """);

    Cli run =
        Cli.run(
            "compare", script, "--table sales=" + tape, "--table shops=" + shops, "--format json");

    assertThat(run.json().at("/policies/0/outputs/0/columns/0/truth").asInt()).isEqualTo(1234);
    assertThat(run.json().at("/warnings/0").asText())
        .startsWith("1 of 3 lookups in shops found no row, first for the key \"02\".");
    assertThat(run.err()).containsIgnoringWhitespaces("region. Did you mean \"regoin\"?");
  }

  @Test
  void chanceBeforeAWindowIsTheSameUnderEveryLagAndIsStillCompared() throws IOException {
    Path script =
        file(
            "job.sql",
            SALES
                + TOTALS.replace("SUM(amount) AS total", "SUM(RAND()) AS total, NOW() AS written"));

    Cli run = Cli.run("compare", script, tape, BOTH_LAGS);

    assertThat(SalesTape.counts(run)).isEqualTo(EXPECTED);
    assertThat(run.json().get("warnings").toString()).contains("from chance: written of select");
  }

  @Test
  void aPlatformsTableHasKafkasTimestampAndTuningAltersItsWatermark() throws IOException {
    String query = TOTALS.replace("(ts)", "(`$rowtime`)");
    Path tuned = folder.resolve("tuned.sql");
    for (String declared : List.of("", "CREATE TABLE sales (shop STRING, amount INT);\n")) {
      Cli run = Cli.run("tune", file("job.sql", declared + query), tape, "--write", tuned);

      assertThat(run.err().contains("`amount` BIGINT")).isEqualTo(declared.isEmpty());
      assertThat(tuned)
          .hasContent(
              declared
                  + "ALTER TABLE `sales` MODIFY WATERMARK FOR `$rowtime` AS `$rowtime` - INTERVAL '0' SECOND;\n"
                  + query);
      assertThat(Cli.run("compare", tuned, tape, "--max-lost 0%").exit()).isZero();
    }
  }

  @Test
  void tuningWritesOnlyTheFileWithTheWatermarkAndKeepsItsVariables() throws IOException {
    String declaration = SALES.replace("sales", "${NAME}").replace("'5'", "'${LAG}'");
    Path out = folder.resolve("tuned");

    Cli run =
        Cli.run(
            new byte[0],
            Map.of("NAME", "other", "LAG", "5"),
            InstantSource.fixed(Cli.NOW),
            "tune",
            file("tables.sql", declaration),
            file("job.sql", TOTALS),
            tape,
            "--var NAME=sales --target 100% --write",
            out);

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(out.toFile().list()).containsExactly("tables.sql");
    assertThat(out.resolve("tables.sql")).hasContent(declaration.replace("${LAG}", "10.5"));
  }

  @Test
  void noSecretIsShownWhateverFails() throws IOException {
    Path report = folder.resolve("report.html");
    String table =
        SALES.replace("'format'", "'password' = 'hunter2', 'token' = '${TOKEN}', 'format'");

    Cli good =
        Cli.run(
            "compare",
            file("good.sql", table + TOTALS),
            tape,
            "--var TOKEN=hunter3 --report",
            report);
    Cli bad =
        Cli.run(
            "compare",
            file("bad.sql", table.replace("'json'", "'json', 'json.x' = 'y'") + TOTALS),
            tape,
            "--var TOKEN=hunter3");

    assertThat(List.of(good.exit(), bad.exit())).containsExactly(0, 2);
    assertThat(good + Files.readString(report) + bad).doesNotContain("hunter");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ts - INTERVAL '-5' SECOND",
        "ts + INTERVAL '5' SECOND",
        "ts - INTERVAL -'5' SECOND"
      })
  void aWatermarkAheadOfItsEventsIsPointedOut(String expression) throws IOException {
    Cli run =
        Cli.run(
            "compare",
            file("job.sql", SALES.replace("ts - INTERVAL '5' SECOND", expression) + TOTALS),
            tape,
            BOTH_LAGS);

    assertThat(SalesTape.counts(run)).isEqualTo(EXPECTED);
    assertThat(run.json().get("warnings").toString()).contains("job.sql:2", "ahead of its events");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "SELECT shop FROM sales\\nSELECT amount FROM sales|2|lacks its semicolon",
        "SHOW TABLES\\nINSERT INTO t SELECT shop FROM sales|2|lacks its semicolon",
        "CREATE TABLE t (a INT)\\nSELECT shop AS a FROM sales|2|lacks its semicolon",
        "SELECT shop\\nFROM sales WHERE shop = '${SHOP}'|2|--var SHOP=VALUE",
        "SET 'table.sql-dialect' = 'hive';\\nCREATE TABLE t (a INT) STORED AS parquet|2|Hive's dialect",
        "INSERT INTO t SELECT shop FROM sales\\nON CONFLICT DO DEDUPLICATE|2|newer Flink",
        "SELECT shop\\nFROM sales /* all|2|never closed",
        "INSERT INTO t|1|has no query",
        "SET'a=b'|1|expected one value",
        "SELECT * FROM {{ source }}|1|template",
        "SELECT shop\\nFROM slaes|2|Did you mean sales?",
        "SELECT masked(shop) FROM sales|1|CREATE FUNCTION",
        "%flink.bsql\\nSELECT shop FROM sales|1|batch"
      })
  void whatStopsAScriptIsNamedAtItsOwnFileAndLine(String text, int line, String reason)
      throws IOException {
    Cli run =
        Cli.run(
            "compare", file("tables.sql", SALES), file("job.sql", text.replace("\\n", "\n")), tape);

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err().replace('\n', ' ').replace("\"", ""))
        .contains("job.sql:" + line + ": ", reason);
  }

  @Test
  void aFaultInATablesOptionsIsNamedInTheFileThatDeclaresIt() throws IOException {
    Path tables =
        file(
            "tables.sql",
            "\n\n" + SALES.replace("'format'", "'scan.watermark.idle' = '1s', 'format'"));

    assertThat(Cli.run("compare", tables, file("job.sql", TOTALS), tape).err())
        .contains("tables.sql:3: ");
  }

  @Test
  void aPythonFileIsNamedForWhatItIs() {
    assertThat(Cli.run("compare job.py", tape).err()).contains("Python", ".sql");
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
