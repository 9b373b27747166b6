package io.slackwater.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class SqlCommandsTest {
  private static final Path REVENUE = Cli.ROOT.resolve("scenarios/revenue.sql");
  private static final Path ORDERS = Cli.ROOT.resolve("scenarios/tapes/revenue.csv");
  private static final Path PAID = Cli.ROOT.resolve("scenarios/paid.sql");
  private static final Path PLACED = Path.of("orders=../scenarios/tapes/placed.jsonl");
  private static final Path PAYMENTS = Path.of("payments=../scenarios/tapes/payments.jsonl");
  private static final String TABLE =
      """
      CREATE TABLE orders (shop STRING, event_time BIGINT, ts AS TO_TIMESTAMP_LTZ(event_time, 3),
        WATERMARK FOR ts AS ts) WITH ('connector' = 'kafka', 'format' = 'json');
      """;

  @TempDir Path folder;

  @Test
  void tumblingCountsAreThoseOfTheSqlRules() throws IOException {
    Path script =
        script(
            TABLE
                + "SELECT window_end, COUNT(*) AS n FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY window_start, window_end");
    String flags = "--lag 0s,2s,1m --format json";

    JsonNode rows = Cli.run("compare", script, ORDERS, flags).json();
    JsonNode events =
        Cli.run("compare", ORDERS, flags, "--window 10s --rules flink-sql --engine sweep").json();

    for (int policy = 0; policy < 3; policy++) {
      JsonNode totals = events.at("/policies/" + policy + "/totals");
      assertThat(totals.get("late").asLong()).isPositive();
      assertThat(rows.at("/policies/" + policy + "/outputs/0/columns/0/published").asLong())
          .isEqualTo(totals.get("accepted").asLong());
    }
  }

  @Test
  void aJoinGivesTheSameReportOnEveryRun() {
    Object[] command = {"compare", PAID, "--table", PLACED, "--table", PAYMENTS, "--format json"};

    Cli first = Cli.run(command);

    assertThat(first.json().at("/policies/0/outputs/0/rows/missing").asLong()).isPositive();
    assertThat(Cli.run(command).out()).isEqualTo(first.out());
  }

  @Test
  void tuneWritesTheScriptBackWithALagThatPassesTheBudgetAndLittleLessFails() throws IOException {
    Path tuned = folder.resolve("tuned.sql");

    Cli tune = Cli.run("tune", REVENUE, ORDERS, "--target 99% --format json --write", tuned);

    String interval = "ts - INTERVAL '[^']+' [A-Z0-9(), ]+";
    assertThat(Files.readString(tuned).replaceFirst(interval, ""))
        .isEqualTo(Files.readString(REVENUE).replaceFirst(interval, ""));
    long lagMillis = tune.json().at("/recommended/lagMs").asLong();
    Cli asWritten = Cli.run("compare", tuned, ORDERS, "--max-lost 1% --format json");
    assertThat(asWritten.json().at("/tables/0/lagMs").asLong()).isEqualTo(lagMillis);
    assertThat(asWritten.exit()).isZero();
    String less = "--lag " + lagMillis * 94 / 100 + "ms";
    assertThat(Cli.run("compare", tuned, ORDERS, "--max-lost 1%", less).exit()).isOne();
  }

  @Test
  void aBrokenScriptIsAllThatIsToldThoughItsTapeWasReadMeanwhile() throws IOException {
    Path tape =
        Files.writeString(
            folder.resolve("t.jsonl"),
            "{\"event_time\":1800000000000,\"arrivalTime\":1800000000500}\n");
    Path script = script(TABLE.replace("BIGINT", "BIGINT BIGINT") + "SELECT * FROM orders");

    Cli withTape = Cli.run("compare", script, tape);
    Cli without = Cli.run("compare", script, folder.resolve("absent.jsonl"));

    assertThat(withTape.err())
        .contains("BIGINT")
        .doesNotContain("Guessed")
        .isEqualTo(without.err());
    assertThat(Cli.run("compare", script(TABLE + "SELECT * FROM orders"), tape).err())
        .contains("Guessed");
  }

  @Test
  void theTunedScriptMayNotOverwriteTheReport() {
    Path both = folder.resolve("out");

    assertThat(Cli.run("tune", REVENUE, ORDERS, "--report", both, "--write", both).exit())
        .isEqualTo(2);
    assertThat(both).doesNotExist();
  }

  @Test
  void aReplayTouchesNothingThatTheScriptNames() throws IOException {
    try (var listener = ServerSocketChannel.open()) {
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      listener.configureBlocking(false);
      Path script =
          script(
              """
              SET 'execution.checkpointing.interval' = '1 s';
              SET 'execution.checkpointing.dir' = 'FOLDER/checkpoints';
              SET 'pipeline.jars' = 'http://HOST/a.jar';
              SET 'execution.target' = 'remote';
              SET 'table.resources.download-dir' = 'FOLDER/downloads';
              ADD JAR 'http://HOST/b.jar';
              CREATE TABLE orders (shop STRING) WITH ('connector' = 'kafka', 'topic' = 'orders',
                'properties.bootstrap.servers' = 'HOST', 'format' = 'avro-confluent',
                'avro-confluent.url' = 'http://HOST');
              CREATE TABLE a (shop STRING) WITH ('connector' = 'jdbc', 'url' = 'jdbc:mysql://HOST/a');
              CREATE TABLE b (shop STRING) WITH ('connector' = 'filesystem', 'path' = 'FOLDER/b',
                'format' = 'csv');
              INSERT INTO a SELECT * FROM orders;
              INSERT INTO b SELECT * FROM orders;
              CREATE CATALOG lake WITH ('type' = 'paimon', 'uri' = 'thrift://HOST', 'warehouse' = 'FOLDER/lake');
              CREATE TABLE lake.db.shops (shop STRING) WITH ('connector' = 'jdbc', 'url' = 'jdbc:mysql://HOST/a');
              INSERT INTO lake.db.known SELECT s.shop FROM (SELECT *, PROCTIME() AS seen FROM orders) o
                JOIN lake.db.shops FOR SYSTEM_TIME AS OF o.seen s ON o.shop = s.shop;
              """
                  .replace("HOST", "127.0.0.1:" + listener.socket().getLocalPort())
                  .replace("FOLDER", "file://" + folder));

      Path shops = Files.writeString(folder.resolve("shops.csv"), "shop,town\nharbour,port\n");

      Cli run = Cli.run("compare", script, ORDERS, "--format json --table shops=" + shops);

      assertThat(run.json().at("/policies/0/outputs/1/rows/right").asLong()).isEqualTo(3000);
      assertThat(run.json().at("/policies/0/outputs/2/rows/right").asLong()).isPositive();
      assertThat(listener.accept()).isNull();
      assertThat(folder.toFile().list()).containsExactlyInAnyOrder("job.sql", "shops.csv");
    }
  }

  @Test
  void aFunctionComesFromTheJarFlagAndNeverFromTheScript() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Length.java"),
            "public class Length extends org.apache.flink.table.functions.ScalarFunction { int two = 2; public int eval(String text) { return two; } }");
    Path jar = folder.resolve("functions.jar");
    tool("javac", "-proc:none", "-cp", System.getProperty("java.class.path"), source.toString());
    tool("jar", "cf", jar.toString(), "-C", folder.toString(), "Length.class");
    Path script =
        script(
            TABLE
                + "CREATE FUNCTION len AS 'Length' USING JAR 'file://%s';\n".formatted(jar)
                + "SELECT SUM(len(shop)) FROM orders");

    Cli without = Cli.run("compare", script, ORDERS);
    Cli with = Cli.run("compare", script, ORDERS, "--format json --jar", jar);

    assertThat(without.exit()).isEqualTo(2);
    assertThat(without.err()).contains("job.sql:4", "\"Length\" is missing", "--jar");
    assertThat(with.json().at("/policies/0/outputs/0/columns/0/truth").asLong()).isEqualTo(6000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "CALL sys.compact()|3|cannot be replayed",
        "SELECT shop,\\n\\nshpo FROM orders|5|Column 'shpo' not found",
        "SELECT shop\\nFORM orders|4|Encountered",
        "SELECT * FROM ordres|3|no script declares the table",
        "SET 'table.exec.source.idle-timeout' = 'soon';\\nSELECT shop FROM orders|3|Could not parse value 'soon'",
        "SET 'execution.runtime-mode' = 'batch'|3|a batch job has no watermarks",
        "CREATE TABLE shops (shop STRING, PRIMARY KEY (shop) NOT ENFORCED) WITH ('connector' = 'upsert-kafka', 'key.format' = 'json');\\nSELECT * FROM (SELECT *, PROCTIME() AS seen FROM orders) o JOIN shops\\nFOR SYSTEM_TIME AS OF o.seen s ON o.shop = s.shop|4|cannot look up in this table"
      })
  void whatCannotBeReplayedIsRefusedAtItsLine(String statement, int line, String reason)
      throws IOException {
    Cli run = Cli.run("compare", script(TABLE + statement.replace("\\n", "\n")), ORDERS);

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err().replace('\n', ' '))
        .contains("job.sql:" + line + ": ", reason)
        .doesNotContain("\tat ");
  }

  @Test
  void aScriptThatGivesNoRowsPassesNoBudget() throws IOException {
    Path script = script(TABLE + "SELECT shop FROM orders WHERE shop = ''");

    Cli run = Cli.run("compare", script, ORDERS, "--max-lost 1%");

    assertThat(run.exit()).isOne();
    assertThat(run.err()).contains("gives no rows");
  }

  @Test
  void aJoinNeedsATapeForEachTable() {
    Cli run = Cli.run("compare", PAID, "--table", PLACED);

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains("--table payments=TAPE");
  }

  @Test
  void aRecordThatTheFormatCannotReadIsCountedAndShown() throws IOException {
    Path tape =
        Files.writeString(
            folder.resolve("orders.jsonl"),
            "{\"event_time\":1772442000000}\n{\"event_time\":\"soon\"}\n{\"event_time\":1772442001000}\n");

    Cli run = Cli.run("compare", script(TABLE + "SELECT shop FROM orders"), tape, "--format json");

    assertThat(run.json().at("/tables/0/rejected").asLong()).isOne();
    assertThat(run.err()).contains("orders.jsonl:2");
  }

  private Path script(String text) throws IOException {
    return Files.writeString(folder.resolve("job.sql"), text);
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
