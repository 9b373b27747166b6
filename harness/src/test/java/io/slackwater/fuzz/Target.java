package io.slackwater.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.decode.json.ScannerCheck;
import io.slackwater.message.BadInputException;
import io.slackwater.sql.ScriptCheck;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A parser to fuzz, with inputs to start from. Any input must give a sound result or a {@link
 * BadInputException}.
 */
@SuppressWarnings("ImmutableEnumChecker")
enum Target {
  TIMES(
      Checks::time,
      "2026-01-13T14:00:06.120+01:00",
      "Tue, 13 Jan 2026 14:00:06 GMT",
      "[13/Jan/2026:15:00:06 +0100]",
      "1/13/2026 2:00:06 PM Europe/Berlin",
      "20260113T140006Z",
      "-1768312806.5e3",
      "46035.5\n",
      "03/04/2026 10:00\ndd/MM/yyyy HH:mm",
      "13 Jan 26 1:00 PM +01\nd MMM uu h:mm a[ X]"),
  DURATIONS(Checks::duration, "250ms", "1m30s", "1.5h", "PT18.5S", "P1DT2H", "0"),
  MESSAGES(
      Checks::message,
      "{\"id\":\"e\\u00e9\",\"ts\":1767225601500,\"value\":-1.5e2,\"key\":null,\"retract\":true}",
"""
{"schema":{"fields":[{"field":"value","name":"org.apache.kafka.connect.data.Decimal","parameters":{"scale":"2"}}]},
"payload":{"ts":1767225601,"value":"B88=","a":[{"b":{"scale":1,"value":"AQ=="}}]}}""",
      "{\"ts\":{\"long\":1767225601},\"a\":[{\"b\":\"x\"}],\"watermark\":\"2026-01-01\"}",
      "{\"ts\":1767225601,\"a\":\"{\\\"0\\\":{\\\"b\\\":1}}\"}"),
  SCANNER(
      ScannerCheck::againstJackson,
"""
{"id":"e\\u00e9","ts":1767225601500,"a":{"b":"é","c":[1,{"d":null}]},"value":-1.5e2}
{"id":"e2","ts":1767225601501,"a":{"b":true,"c":[]},"value":0}
{"id":"e3", "a_rather_long_member_name": {}, "ts": null}
{"id":"e4", "a_rather_long_member_name": "\\"", "ts": 1}
"""),
  DUMPS(
      Checks::tape,
      """
      {"schema":"slackwater.tape/1","topic":"t","partitions":[0,1],"stored_bytes":41.5}
      {"topic":"t","partition":1,"offset":4,"tstype":"create","ts":1767225603120,"headers":["h","v"],"key":"k","payload":"{\\"ts\\":1767225601}","arrival":1767225603125}
      {"topic":"t","partition":0,"offset":0,"ts":1767225603000,"key":null,"payload_base64":"AAE="}
      """,
"""
{"schema":"slackwater.tape/1","schemas":[{"id":-1,"type":"AVRO","message":"","guid":"00000000-0000-0000-0000-000000000000","ofKey":false,"sources":[{"name":"s","text":"{\\"type\\":\\"map\\",\\"values\\":\\"long\\"}"}]}]}
{"topic":"t","partition":0,"offset":0,"ts":1767225603000,"headers":[{"key":"__value_schema_id","value_base64":"AQAAAAAAAAAAAAAAAAAAAAA="}],"payload_base64":"AgR0c4Lkh5UNAA=="}
""",
      """
      {
        "topic": "t", "value": "{\\"ts\\":1767225601}", "headers": [{"key": "h", "value": "v"}],
        "timestamp": 1767225603120, "partition": 2, "offset": 41
      }
      """,
      """
      CreateTime:1767225603120\tPartition:2\tOffset:41\th:v\tk\t{"ts":1767225601}
      NO_TIMESTAMP\tPartition:1\tOffset:7\tNO_HEADERS\tnull\tnull
      Processed a total of 2 messages
      """),
  EXPORTS(
      Checks::tape,
      "[{\"Value\":\"{\\\"ts\\\":[2026,1,1]}\",\"Offset\":1,\"Key\":\"k\",\"Timestamp\":1767225603120}]",
      "value,offset,partition\neyJ0cyI6MTc2NzIyNTYwMX0=,4,0\n",
      "#Fields: date time key\n2026-01-01\t00:00:01\t-\n"),
  DETECTION(
      Checks::tape,
      "id,event_time,arrival_time,partition\n\"a\n\"\"\",1767225601,1767225609,0\nb,1767225602,1767225603,1\n",
      "\ufeffTitle\r\n\r\nID; Time; Value\r\n\"a\"; 13.01.2026 10:00; 1.234,5\r\n;;\r\n",
      "sep=|\nts|watermark\n2026-01-01|\n",
      "1\t1767225601\n2\t1767225602",
      "[{\"ts\":1767225601},\n {\"ts\":\"2026-01-01\",\"key\":{\"string\":\"}\"}}]",
      "// remark\n{\"ts\":1767225601}\n{\"ts\":1767225602},\n"),
  SCENARIOS(
      Checks::scenario,
      """
      version: 1
      window: 1m
      slide: 10s
      window-offset: -5s
      lag: [5s, "0..2m:10s"]
      allowed-lateness: &a 0,1s
      idle-timeout: 5s
      max-ahead: 5m
      partition-count: 4
      time-unit: {ts: s}
      """,
      """
      window: 1d
      window-zone: Europe/Berlin
      clock: arrival
      on-late: backfill
      backfill-for: 7d
      lag: 18s
      time-zone: "+01:00"
      generate: {events: 100, rate: 0.5, skew: -1s, offline: 5%, backfill: 1%, quiet-after: 1s}
      """,
      "session-gap: 30s\nlag: 1s\nwatermark-interval: 200ms\nwatermark-scope: stream\n"),
  CONTAINERS(Checks::container, BinarySeeds.containers()),
  VALUES(Checks::framedValue, BinarySeeds.framedValues()),
  SCHEMAS(Checks::schema, BinarySeeds.AVRO, BinarySeeds.PROTO),
  SQL(
      ScriptCheck::statementsAndWatermarks,
      "-- a;\nCREATE TABLE `a;b` (ts TIMESTAMP(3), WATERMARK FOR ts AS (ts - INTERVAL '1:30.5' MINUTE TO SECOND)) WITH ('k' = 'it''s');",
      "SET 'a' = 'b'; EXECUTE STATEMENT SET BEGIN INSERT INTO c.d.t /* ; */ SELECT 1; END;",
      "CREATE TABLE t (WATERMARK FOR `ts` AS ts, n INT) WITH ('a' = 'b\nc' = 'd')",
      "CREATE TABLE ${A}.t (ts ${B:-TIMESTAMP(3)}, WATERMARK FOR ts AS SOURCE_WATERMARK()) COMMENT '${C}' WITH ('topic' = '$${A}', 'password' = '${C}', 'connector.type' = 'kafka');",
      "%flink.ssql(parallelism=2)\nSELECT NOW(), RAND_INTEGER(3), CURRENT_TIME(3) FROM t /*+ LOOKUP('max-attempts'='${A}', 'table'='t') */\n%md\nwords"),
  PLANS(
      ScriptCheck::planned,
"""
SET 'parallelism.default' = '2'; SET table.exec.source.idle-timeout = 1s; RESET 'table.local-time-zone';
CREATE CATALOG c WITH ('type' = 'paimon', 'default-database' = 'd'); USE CATALOG c; CREATE DATABASE e; USE e;
CREATE TABLE t (n INT, ts TIMESTAMP(3)) DISTRIBUTED BY (n) WITH ('connector' = 'kafka', 'format' = 'json');
ALTER TABLE t ADD WATERMARK FOR ts AS ts - INTERVAL '1' SECOND;
INSERT INTO c.d.s (m) SELECT n FROM t;""",
"""
CREATE TABLE t (n INT, WATERMARK FOR `$rowtime` AS SOURCE_WATERMARK()); CREATE TABLE u LIKE t;
ADD JAR 'a.jar'; CREATE VIEW v AS SELECT n, NOW() AS m FROM u; CREATE TABLE s AS SELECT * FROM v; DROP TABLE t;"""),
  DELTA(
      FolderChecks::delta,
"""
{"protocol":{"minReaderVersion":3,"readerFeatures":["columnMapping"]}}
{"metaData":{"partitionColumns":["key"],"configuration":{"delta.columnMapping.mode":"name"},"schemaString":"{\\"fields\\":[{\\"name\\":\\"key\\"},{\\"name\\":\\"ts\\",\\"metadata\\":{\\"delta.columnMapping.physicalName\\":\\"timestamp\\"}}]}"}}
{"add":{"path":"old","partitionValues":{},"modificationTime":1}}\f\f\f{"remove":{"path":"old"}}
{"add":{"path":"k%3Da/rows.parquet","partitionValues":{"key":"a"},"deletionVector":null}}"""),
  ICEBERG(FolderChecks::iceberg, BinarySeeds.iceberg()),
  SPARK(
      FolderChecks::spark,
"""
v1
{"path":"file:///t/old","modificationTime":1,"action":"add"}\f\f\fv1
{"path":"file:///t/old","action":"delete"}
{"path":"s3a://b/t/k%3Da/rows.parquet","action":"add"}"""),
  JARS(FolderChecks::jar, BinarySeeds.jars()),
  STATE(
      FolderChecks::state,
      "slackwater.runs/1\naaaaaa\tcccccc\nbbbbbb\n\f\f\fmagic...0000000a\f\f\fmagic...0000000b"),
  ADDRESSES(Checks::address, "http://me:p%40ss@localhost:8081/proxy/", "HTTPS://[::1]"),
  ANSWERS(
      Checks::answers,
"""
/overview {"jobs":[{"jid":"j","name":"n","state":"RUNNING","end-time":-1}]}
/config [{"key":"metrics.fetcher.update-interval","value":"10 s"}]
/j {"state":"RUNNING","now":1780315200000,"vertices":[{"id":"s","name":"Source: t","parallelism":2,"start-time":1780310000000},{"id":"w","name":"W","parallelism":1,"duration":70000,"tasks":{"FINISHED":0}}]}
/plan {"plan":{"nodes":[{"id":"s","description":"[1]:idletimeout=[0]"},{"id":"w","description":"Window(TumblingEventTimeWindows(60000), EventTimeTrigger)","inputs":[{"id":"s","ship_strategy":"HASH"}]}]}}
/j/metrics [{"value":"1"}]
/exceptions {"exceptionHistory":{"entries":[{"timestamp":1780315190000,"taskName":"W","stacktrace":"E\\nCaused by: key=1"}]}}
/s/metrics [{"id":"0.Source__t.currentOutputWatermark","value":"1780315~000"},{"id":"0.Source__t.numRecordsOut","value":"~00"},{"id":"0.Source__t.pendingRecords","value":"0"},{"id":"0.Source__t.K.topic.t.partition.0.currentOffset","value":"~00"},{"id":"1.Source__t.currentOutputWatermark","value":"1780312000000"},{"id":"1.Source__t.K.topic.t.partition.1.currentOffset","value":"7"},{"id":"1.Source__t.split.t-1.watermark.currentWatermark","value":"1780312000000"}]
/w/metrics [{"id":"0.currentInputWatermark","value":"1780312000000"},{"id":"0.numRecordsIn","value":"~00"},{"id":"0.W.numLateRecordsDropped","value":"~"}]"""),
  PROFILES(
      Checks::profile,
"""
{"schema":"slackwater.profile/1","job":"j","at":"2026-01-01T00:00:00Z","intervalMs":300000,"lagMs":5000,"freshnessTopic":"f",
"rules":{"kind":"sliding","sizeMs":60000,"slideMs":1000},"totals":{"received":10,"accepted":8,"late":2,"lost":2},
"neededLags":[[0,8],[42000,2]],"sources":[{"name":"a","late":2}]}""");

  /** What shows that a refusal only passes on a crash. */
  private static final Pattern OF_JAVA =
      Pattern.compile(
          "Cannot\\s+(invoke|construct|deserialize)|out\\s+of\\s+bounds|(from|to)Index|Input\\s+length|NullPointer|(io\\.slackwater|com\\.fasterxml)\\.[a-z]");

  private final Consumer<byte[]> check;
  private final List<byte[]> seeds;

  Target(Consumer<byte[]> check, String... seeds) {
    this(check, Stream.of(seeds).map(seed -> seed.getBytes(UTF_8)).toList());
  }

  Target(Consumer<byte[]> check, List<byte[]> seeds) {
    this.check = check;
    this.seeds = seeds;
  }

  List<byte[]> seeds() {
    return seeds;
  }

  /** Returns whether the input was accepted. */
  boolean run(byte[] input) {
    try {
      check.accept(input);
      return true;
    } catch (BadInputException refused) {
      assertThat(refused.getMessage()).isNotBlank();
      // A refusal quotes its input, and the fuzzer learns the words of any pattern.
      if (!OF_JAVA.matcher(new String(input, UTF_8)).find()) {
        assertThat(refused.getMessage()).doesNotContainPattern(OF_JAVA);
      }
      return false;
    }
  }
}
