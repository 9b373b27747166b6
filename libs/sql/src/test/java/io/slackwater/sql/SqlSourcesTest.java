package io.slackwater.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.slackwater.decode.schema.Schemas;
import io.slackwater.rows.ReplayKeys;
import io.slackwater.rows.Trial;
import io.slackwater.settings.Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a script's source tables make of a tape. */
@Tag("slow")
class SqlSourcesTest {
  private static final long START = 1_772_442_000_000L;
  private static final String COUNTS =
      "SELECT SECOND(window_start), COUNT(*) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY window_start, window_end";
  private static final String TIMED =
      "millis BIGINT, ts AS TO_TIMESTAMP_LTZ(millis, 3), WATERMARK FOR ts AS ts";

  private final List<String> dump = new ArrayList<>();

  @TempDir Path folder;

  @Test
  void metadataColumnsAndKeysComeFromTheMessage() throws IOException {
    add(1, 1000, "{\"shop\":\"harbour\"}", "{\"amount\":5}");
    add(0, 2000, "{\"shop\":\"market\"}", "{\"amount\":7}");

    assertThat(
            rows(
                """
                CREATE TABLE t (k_shop STRING, amount INT, p INT METADATA FROM 'partition',
                  `offset` BIGINT METADATA VIRTUAL, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp',
                  WATERMARK FOR ts AS ts)
                WITH ('connector' = 'kafka', 'value.format' = 'json', 'key.format' = 'json',
                  'key.fields' = 'k_shop', 'key.fields-prefix' = 'k_',
                  'value.fields-include' = 'EXCEPT_KEY');
                SELECT * FROM t"""))
        .containsExactly(
            "[harbour, 5, 1, 0, 2026-03-02T09:00:01Z]", "[market, 7, 0, 1, 2026-03-02T09:00:02Z]");
  }

  @Test
  void anUpsertTableKeepsEachKeysLastValueAndATombstoneDeletesIt() throws IOException {
    add(0, 1, "a", "{\"shop\":\"a\",\"amount\":1,\"id\":1,\"source\":\"till\"}");
    add(0, 2, "b", "{\"shop\":\"b\",\"amount\":2}");
    add(0, 3, "a", "{\"shop\":\"a\",\"amount\":3}");
    add(0, 4, "b".getBytes(UTF_8), null);

    assertThat(
            rows(
                """
                CREATE TABLE t (shop STRING, amount INT, PRIMARY KEY (shop) NOT ENFORCED)
                WITH ('connector' = 'upsert-kafka', 'key.format' = 'raw', 'value.format' = 'json');
                SELECT COUNT(*), SUM(amount) FROM t"""))
        .containsExactly("[1, 3]");
  }

  @Test
  void debeziumsChangesAreFolded() throws IOException {
    add(0, 1, "", "{\"op\":\"c\",\"after\":{\"id\":1,\"n\":5}}");
    add(0, 2, "", "{\"op\":\"c\",\"after\":{\"id\":2,\"n\":6}}");
    add(0, 3, "", "{\"op\":\"u\",\"before\":{\"id\":1,\"n\":5},\"after\":{\"id\":1,\"n\":9}}");
    add(0, 4, "", "{\"op\":\"d\",\"before\":{\"id\":2,\"n\":6}}");

    assertThat(
            rows(
                """
                CREATE TABLE t (id INT, n INT, PRIMARY KEY (id) NOT ENFORCED)
                WITH ('connector' = 'kafka', 'format' = 'debezium-json');
                SELECT * FROM t"""))
        .containsExactly("[1, 9]");
  }

  @Test
  void aCdcTableTakesChangesWithTheirSchemaBesideThemAndDaysAsDates() throws IOException {
    add(0, 1, "", "{\"schema\":{},\"payload\":{\"op\":\"c\",\"after\":{\"id\":1,\"due\":20454}}}");

    assertThat(
            rows(
                "CREATE TABLE t (id INT, due DATE, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'mysql-cdc'); SELECT * FROM t"))
        .containsExactly("[1, 2026-01-01]");
  }

  @Test
  void aProtobufEnumIsItsNumberInAnIntAndItsNameInAString() throws IOException {
    Path schema =
        Files.writeString(
            folder.resolve("a.proto"),
            "syntax = 'proto3'; enum K { NEW = 0; PAID = 7; } message A { K n = 1; K s = 2; }");
    add(0, 1, null, new byte[] {8, 7, 16, 7});
    Settings settings =
        Settings.EMPTY.with(ReplayKeys.TABLE, "t=" + tape()).with(Schemas.FILE, schema.toString());

    try (ScriptReplay job =
        ScriptReplays.of(
            "CREATE TABLE t (n INT, s STRING) WITH ('connector' = 'kafka', 'format' = 'protobuf'); SELECT * FROM t",
            settings)) {
      assertThat(ScriptReplays.truth(job)).containsExactly("[7, PAID]");
    }
  }

  @Test
  void flinksCsvFormatReadsAMessageWithTheScriptsOptions() throws IOException {
    add(0, 1, "", "harbour;n/a");

    assertThat(
            rows(
                """
                CREATE TABLE t (shop STRING, amount INT) WITH ('connector' = 'kafka',
                  'format' = 'csv', 'csv.field-delimiter' = ';', 'csv.null-literal' = 'n/a');
                SELECT * FROM t"""))
        .containsExactly("[harbour, null]");
  }

  @Test
  void flinksAvroFormatReadsAMessageByTheTablesColumns() throws IOException {
    add(0, 1, null, avro());

    assertThat(
            rows(
                """
                CREATE TABLE t (shop STRING NOT NULL, amount INT NOT NULL)
                WITH ('connector' = 'kafka', 'format' = 'avro');
                SELECT * FROM t"""))
        .containsExactly("[harbour, 12]");
  }

  @Test
  void aFormatThatNeedsARegistryGetsItsFieldsByName() throws IOException {
    add(0, 1, null, avro());
    Path schema = Files.writeString(folder.resolve("order.avsc"), order().toString());
    String script =
        """
        CREATE TABLE t (amount BIGINT, shop STRING) WITH ('connector' = 'kafka',
          'format' = 'avro-confluent', 'avro-confluent.url' = 'http://registry.invalid');
        SELECT * FROM t""";
    Settings settings =
        Settings.EMPTY.with(ReplayKeys.TABLE, "t=" + tape()).with(Schemas.FILE, schema.toString());

    try (ScriptReplay job = ScriptReplays.of(script, settings)) {
      assertThat(ScriptReplays.truth(job)).containsExactly("[12, harbour]");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "timestamp-micros, true",
    "local-timestamp-nanos, true",
    "timestamp-millis, true",
    "timestamp-micros, false"
  })
  void anAvroTimestampInABigintKeepsItsUnit(String unit, boolean inMessages) throws IOException {
    String time = "{\"type\":\"long\",\"logicalType\":\"" + unit + "\"}";
    Schema schema =
        new Schema.Parser()
            .parse(
                """
                {"type":"record","name":"R","fields":[{"name":"Created","type":["null",%1$s]},
                  {"name":"seen","type":{"type":"array","items":%1$s}}]}"""
                    .formatted(time));
    var record =
        new GenericRecordBuilder(schema)
            .set("Created", 1_772_442_000_123L)
            .set("seen", List.of(1_000_000_000L))
            .build();
    Settings settings;
    if (inMessages) {
      var bytes = new ByteArrayOutputStream();
      new GenericDatumWriter<>(schema)
          .write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
      add(0, 1, null, bytes.toByteArray());
      settings =
          Settings.EMPTY
              .with(ReplayKeys.TABLE, "t=" + tape())
              .with(
                  Schemas.FILE,
                  Files.writeString(folder.resolve("r.avsc"), schema.toString()).toString());
    } else {
      try (var file = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
        file.create(schema, folder.resolve("t.avro").toFile()).append(record);
      }
      settings = Settings.EMPTY.with(ReplayKeys.TABLE, "t=" + folder.resolve("t.avro"));
    }
    String script =
        "CREATE TABLE t (created BIGINT, seen ARRAY<BIGINT>) WITH ('connector' = 'kafka', 'format' = 'avro-confluent'); SELECT * FROM t";
    try (ScriptReplay job = ScriptReplays.of(script, settings)) {
      assertThat(ScriptReplays.truth(job)).containsExactly("[1772442000123, [1000000000]]");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatCanalsFormatLeavesOutIsNoRejectAndWhatItCannotParseIs(boolean ignoresErrors)
      throws IOException {
    add(
        0,
        1,
        "",
        "{\"table\":\"t\",\"type\":\"%s\",\"isDdl\":true}"
            .formatted(ignoresErrors ? "ALTER" : "CREATE"));
    add(0, 2, "", "{\"table\":\"other\",\"type\":\"INSERT\",\"data\":[{\"id\":1}]}");
    add(0, 3, "", "{\"table\":\"t\",\"type\":\"INSERT\",\"data\":[{\"id\":2}]}");
    String script =
        """
        CREATE TABLE t (id INT) WITH ('connector' = 'kafka', 'format' = 'canal-json',
          'canal-json.table.include' = 't', 'canal-json.ignore-parse-errors' = '%s');
        SELECT * FROM t"""
            .formatted(ignoresErrors);
    assertThat(rows(script)).containsExactly("[2]");

    add(0, 4, "", "{\"table\":");
    assertThatThrownBy(() -> rows(script)).hasMessageContaining("t.jsonl:4");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "json|true|{\"id\":",
        "json|true|[7]",
        "json|false|{\"id\":",
        "json|false|7",
        "csv|true|1,2,\"",
        "debezium-json|true|{}"
      })
  void aValueThatAFormatPassesOverAsUnparsableIsAReject(
      String format, boolean streams, String value) {
    add(0, 1, "", value);
    String script =
        "CREATE TABLE t (id INT) WITH ('connector' = 'kafka', 'format' = '%1$s', '%1$s.ignore-parse-errors' = 'true'%2$s); SELECT * FROM t"
            .formatted(format, streams ? "" : ", 'json.decode.json-parser.enabled' = 'false'");
    assertThatThrownBy(() -> rows(script)).hasMessageContaining("t.jsonl:1");
  }

  @Test
  void aFormatThatIgnoresParseErrorsStillGivesNullForAFieldThatItCannotRead() throws IOException {
    add(0, 1, "", "{\"id\":\"many\",\"n\":2}");
    assertThat(
            rows(
                "CREATE TABLE t (id INT, n INT) WITH ('connector' = 'kafka', 'format' = 'json', 'json.ignore-parse-errors' = 'true'); SELECT * FROM t"))
        .containsExactly("[null, 2]");
  }

  @Test
  void aTablesCellsAreMatchedToColumnsByNameWhateverTheFormat() throws IOException {
    Path tape =
        Files.writeString(
            folder.resolve("t.csv"), "Amount,placed at,shop\n3.0,2026-03-02 09:00:01,harbour\n");
    String script =
        """
        CREATE TABLE t (shop STRING, placed_at TIMESTAMP(3), amount INT)
        WITH ('connector' = 'kafka', 'format' = 'protobuf', 'protobuf.message-class-name' = 'a.B');
        SELECT * FROM t""";

    try (ScriptReplay job = ScriptReplays.of(script, "t=" + tape)) {
      assertThat(ScriptReplays.truth(job)).containsExactly("[harbour, 2026-03-02T09:00:01, 3]");
    }
  }

  @Test
  void aCellIsANumberOnlyIfAllOfItIs() throws IOException {
    assertThat(amounts("a,007\nb,+5\n")).containsExactly("[a, 7]", "[b, 5]");
    assertThatThrownBy(() -> amounts("a,1\nb,12 EUR\n")).hasMessageContainingAll(":3:", "amount");
  }

  private List<String> amounts(String rows) throws IOException {
    Path tape = Files.writeString(folder.resolve("t.csv"), "shop,amount\n" + rows);
    String script =
        """
        CREATE TABLE t (shop STRING, amount INT) WITH ('connector' = 'kafka', 'format' = 'csv');
        SELECT * FROM t""";
    try (ScriptReplay job = ScriptReplays.of(script, "t=" + tape)) {
      return ScriptReplays.truth(job);
    }
  }

  @Test
  void theScriptsIdleTimeoutRunsOnTheTapesClock() throws IOException {
    add(1, 0, "", at(0));
    for (int second = 1; second <= 25; second++) {
      add(0, second * 1000L, "", at(second));
    }
    add(1, 26_000, "", at(2));
    String table = "CREATE TABLE t (" + TIMED + ") WITH ('connector' = 'kafka', 'format' = 'json'";

    assertThat(asWritten(table + ");" + COUNTS)).contains("[0, 11]");
    assertThat(asWritten(table + ", 'scan.watermark.idle-timeout' = '5 s');" + COUNTS))
        .contains("[0, 10]");
    assertThat(asWritten("SET 'table.exec.source.idle-timeout' = '5s';" + table + ");" + COUNTS))
        .contains("[0, 10]");
  }

  @Test
  void processingTimeIsTheArrivalTime() throws IOException {
    List.of(1, 2, 12).forEach(second -> add(0, second * 1000, "", "{}"));

    assertThat(
            rows(
                "CREATE TABLE t (n INT, ts AS PROCTIME()) WITH ('connector' = 'kafka', 'format' = 'json');"
                    + COUNTS))
        .contains("[0, 2]");
  }

  @Test
  void eachInsertOfAStatementSetFillsItsSinkThroughViewsAndCopiedTables() throws IOException {
    List.of(1, 12, 3).forEach(second -> add(0, dump.size(), "", at(second)));
    String script =
        """
        SET 'table.exec.mini-batch.enabled' = 'true';
        SET 'table.exec.mini-batch.allow-latency' = '1 s';
        SET 'table.exec.mini-batch.size' = '100';
        CREATE TABLE base (%s);
        CREATE TABLE t WITH ('connector' = 'kafka', 'format' = 'json') LIKE base;
        CREATE VIEW counts (s, n) AS %s; /* a; b */
        CREATE TABLE each_window (s BIGINT, n BIGINT) WITH ('connector' = 'print');
        CREATE TABLE overall (label STRING, n BIGINT) WITH ('connector' = 'print');
        EXECUTE STATEMENT SET BEGIN
          INSERT INTO each_window SELECT * FROM counts;
          INSERT INTO overall SELECT label, SUM(n) FROM counts, (VALUES ('a;'), ('b')) AS v(label)
            GROUP BY label;
        END;
        CREATE TABLE copied WITH ('connector' = 'print') AS SELECT MAX(n) AS n FROM counts;"""
            .formatted(TIMED, COUNTS);

    try (ScriptReplay job = ScriptReplays.of(script, "t=" + tape())) {
      assertThat(job.truth(List.of()))
          .extracting(truth -> truth.output().name())
          .containsExactly("each_window", "overall", "copied");
      assertThat(ScriptReplays.truth(job))
          .containsExactly("[0, 2]", "[10, 1]", "[2]", "[a;, 3]", "[b, 3]");
      assertThat(ScriptReplays.rows(job.run(Trial.ofLag(Duration.ZERO)).outputs()))
          .containsExactly("[0, 1]", "[10, 1]", "[1]", "[a;, 2]", "[b, 2]");
    }
  }

  @Test
  void tablesOfOneNameInTwoDatabasesHaveATapeEach() throws IOException {
    add(0, 1, "", at(1));
    Path other = Files.writeString(folder.resolve("other.jsonl"), at(2) + "\n" + at(3));
    String table = " (" + TIMED + ") WITH ('connector' = 'kafka', 'format' = 'json');";
    String script =
        "CREATE DATABASE eu; CREATE DATABASE us; USE us; CREATE TABLE eu.t%1$s CREATE TABLE t%1$s SELECT COUNT(*) FROM (SELECT ts FROM eu.t UNION ALL SELECT ts FROM t)"
            .formatted(table);

    try (ScriptReplay job = ScriptReplays.of(script, "eu.t=" + tape(), "us.t=" + other)) {
      assertThat(ScriptReplays.rows(job.run(Trial.ofLag(Duration.ZERO)).outputs()))
          .containsExactly("[3]");
    }
  }

  @Test
  void aWaitIsRightWhenTimesAreInTheScriptsZone() throws IOException {
    add(0, 1000, "", "{\"ts\":\"2026-03-02 17:00:01\"}");
    add(0, 13_000, "", "{\"ts\":\"2026-03-02 17:00:12\"}");
    String script =
        """
        SET 'table.local-time-zone' = 'Asia/Shanghai';
        CREATE TABLE first (ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
        WITH ('connector' = 'kafka', 'format' = 'json');
        ALTER TABLE first RENAME TO t;
        """;

    try (ScriptReplay job = ScriptReplays.of(script + COUNTS, "t=" + tape())) {
      assertThat(job.run(Trial.ofLag(Duration.ZERO)).outputs().get(0).waitsMillis().toLongArray())
          .containsExactly(3000);
    }
  }

  private static String at(int second) {
    return "{\"millis\":" + (START + second * 1000L) + "}";
  }

  private static Schema order() {
    return SchemaBuilder.record("Order")
        .fields()
        .requiredString("shop")
        .requiredInt("amount")
        .endRecord();
  }

  private static byte[] avro() throws IOException {
    var bytes = new ByteArrayOutputStream();
    new GenericDatumWriter<>(order())
        .write(
            new GenericRecordBuilder(order()).set("shop", "harbour").set("amount", 12).build(),
            EncoderFactory.get().directBinaryEncoder(bytes, null));
    return bytes.toByteArray();
  }

  private void add(int partition, long millis, String key, String value) {
    add(partition, millis, key.getBytes(UTF_8), value.getBytes(UTF_8));
  }

  private void add(int partition, long millis, byte[] key, byte[] value) {
    var line = new ObjectMapper().createObjectNode();
    line.put("topic", "t").put("partition", partition).put("offset", dump.size());
    line.put("tstype", "logappend").put("ts", START + millis);
    if (key != null) {
      line.put("key_base64", Base64.getEncoder().encodeToString(key));
    }
    if (value == null) {
      line.putNull("payload");
    } else {
      line.put("payload_base64", Base64.getEncoder().encodeToString(value));
    }
    dump.add(line.toString());
  }

  private Path tape() throws IOException {
    return Files.write(folder.resolve("t.jsonl"), dump);
  }

  private List<String> rows(String script) throws IOException {
    try (ScriptReplay job = ScriptReplays.of(script, "t=" + tape())) {
      return ScriptReplays.truth(job);
    }
  }

  private List<String> asWritten(String script) throws IOException {
    try (ScriptReplay job = ScriptReplays.of(script, "t=" + tape())) {
      return ScriptReplays.rows(job.run(Trial.ofLag(null)).outputs());
    }
  }
}
