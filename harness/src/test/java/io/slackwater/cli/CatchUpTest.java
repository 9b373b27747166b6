package io.slackwater.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.slackwater.testbed.Json;
import io.slackwater.testkit.JobReplay;
import io.slackwater.testkit.TestTape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An event a second on two partitions in turn, in perfect order. A fetch is 500 of them. */
@Tag("slow")
class CatchUpTest {
  private static final String READING = "--record-bytes 2622 --catch-up-rate 100";
  private static final String TAPE = "--window 10s --lag 1s " + READING;
  private static final String SCRIPT =
      """
      %s
      CREATE TABLE t (k STRING, x DOUBLE, event_time BIGINT, ts AS TO_TIMESTAMP_LTZ(event_time, 3), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
      WITH ('format' = 'json', %s);
      SELECT window_start, COUNT(*) AS n, SUM(x) AS total FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY window_start, window_end;
      """;
  private static final String KAFKA = "'connector' = 'kafka'";
  private static final String IDLES = "SET 'table.exec.source.idle-timeout' = '3 s';";

  @TempDir Path folder;
  private Path tape;

  @BeforeEach
  void writeTheTape() throws IOException {
    tape = tapeOf(4_000);
  }

  @Test
  void watermarksAfterTheSourceLoseEveryOtherFetchOnBothEnginesAndFailTheBudget() {
    Cli run =
        Cli.run(
            "compare",
            tape,
            TAPE,
            "--catch-up --watermark-scope stream --engine both --max-lost 1% --format json");

    JsonNode policy = run.json().at("/policies/0");
    assertThat(policy.at("/totals/late").asInt()).isZero();
    // Of each of the second partition's four fetches, only the five in the open window are taken.
    assertThat(policy.at("/catchUp/lost").asInt()).isEqualTo(4 * 495);
    assertThat(policy.at("/catchUp/durationMs").asInt()).isEqualTo(40_000);
    assertThat(run.json().at("/findings/0/cure/setting").asText())
        .isEqualTo("--watermark-scope partition");
    assertThat(run.err()).contains("engines agree", "Not within the budget");
    assertThat(run.exit()).isOne();
  }

  @Test
  void watermarksInTheSourceCostStateAndNoEvents() {
    JsonNode cost = cost(TAPE);

    assertThat(cost.get("lost").asInt()).isZero();
    assertThat(cost.get("driftMs").asInt()).isEqualTo(999_000);
    assertThat(cost.at("/state/live").asInt()).isEqualTo(2);
    assertThat(cost.at("/state/catchUp").asInt()).isBetween(100, 102);
  }

  @Test
  void aPartitionThatWaitsItsTurnGoesIdleExceptInSlackwatersOwnJob() throws IOException {
    Path own = Files.writeString(folder.resolve("job.yaml"), "version: 1\ntopic: orders\n");

    assertThat(cost(TAPE + " --idle-timeout 3s").get("lost").asInt()).isGreaterThan(1_900);
    assertThat(cost(TAPE + " --idle-timeout 20s").get("lost").asInt()).isZero();
    assertThat(cost(own + " " + TAPE + " --idle-timeout 3s --engine both").get("lost").asInt())
        .isZero();
  }

  @Test
  void aPartitionThatAlignmentPausesDoesNotGoIdle() throws IOException {
    // Pauses here last many times the timeout, and no turn lasts as long.
    Path job =
        Files.writeString(
            folder.resolve("job.yaml"),
            "version: 1\nkafka: {max.partition.fetch.bytes: 100000, max.poll.records: 10}\n");
    JsonNode cost = cost(job + " " + TAPE + " --idle-timeout 3s --max-drift 1s --engine both");

    assertThat(cost.get("lost").asInt()).isZero();
    assertThat(cost.get("assumed").asText()).contains("up to 48 records");
    assertThat(cost.get("durationMs").asInt()).isGreaterThan(40_000);
  }

  @Test
  void aRecordingSaysHowWellItWasCompressed() throws IOException {
    tape =
        Files.writeString(
            folder.resolve("recorded.jsonl"),
            """
        {"schema":"slackwater.tape/1","topic":"t","partitions":[0],"stored_bytes":12.5}
        {"topic":"t","partition":0,"offset":0,"ts":1767225601500,"payload":"{\\"ts\\":1767225601500}"}
        """);

    assertThat(cost("--window 10s --lag 1s").get("assumed").asText())
        .contains("104,858 records", "as Kafka stored them");
  }

  @Test
  void doctorWarnsOfAnExposedJobButNotOnATapeTooShortToShowIt() throws IOException {
    Cli exposed = Cli.run("doctor", tape, TAPE, "--idle-timeout 3s --format json");
    Cli lenient = Cli.run("doctor", tape, TAPE, "--idle-timeout 3s --target 10% --format json");
    Cli cured =
        Cli.run(
            "doctor",
            tape,
            TAPE,
            exposed.json().at("/findings/0/cure/setting").asText(),
            "--format json");
    Cli tooShort = Cli.run("doctor", tapeOf(900), TAPE, "--watermark-scope stream --format json");

    assertThat(exposed.json().findValuesAsText("code")).containsExactly("catch-up-loss");
    assertThat(exposed.exit()).isOne();
    assertThat(lenient.json().findValuesAsText("severity")).containsExactly("info");
    assertThat(cured.json().get("findings")).isEmpty();
    assertThat(tooShort.json().get("findings")).isEmpty();
    assertThat(
            Cli.run("compare", tapeOf(900), TAPE, "--catch-up --format json")
                .json()
                .get("conclusion")
                .asText())
        .contains("a longer backlog may lose more");
  }

  @Test
  void tuneWritesAJobFileThatSurvivesABacklog() throws IOException {
    Path job = folder.resolve("job.yaml");
    Path page = folder.resolve("page.html");

    Cli run =
        Cli.run(
            "tune",
            tape,
            TAPE,
            "--catch-up --watermark-scope stream --idle-timeout 3s --format json --write",
            job,
            "--report",
            page);

    assertThat(run.json().at("/recommended/maxDriftMs").asInt()).isEqualTo(240_000);
    assertThat(run.json().at("/catchUp/advised/lost").asInt()).isZero();
    assertThat(run.json().get("settings").toString())
        .contains("withWatermarkAlignment", "scan.watermark.alignment.max-drift");
    assertThat(job)
        .content()
        .contains("max-drift: 4m", "idle-timeout: 20s")
        .doesNotContain("watermark-scope");
    assertThat(page).content().contains("<polyline", "State, live and catching up");
    assertThat(Cli.run("compare", job, "--catch-up", READING).exit()).isZero();
  }

  @Test
  void howABacklogIsReadGoesWithAskingForOne() {
    assertThat(Cli.run("compare", tape, TAPE).err()).contains("Add --catch-up");
    assertThat(Cli.run("compare", tape, TAPE, "--catch-up --clock arrival").err())
        .contains("on the event clock");
  }

  @Test
  void aScriptsRowsAreHeldToTheTruthInTheBacklogsOrder() throws IOException {
    JsonNode cost = onScript("compare", "", KAFKA, "--catch-up").json().at("/policies/0/catchUp");

    // Sums of doubles differ with their order, though nothing is late.
    assertThat(cost.get("lost").asInt()).isZero();
    assertThat(cost.at("/state/catchUp").asInt())
        .isGreaterThan(10 * cost.at("/state/live").asInt());
  }

  @Test
  void aScriptsOwnFetchSizeAndAlignmentAreFollowed() throws IOException {
    String own =
        KAFKA
            + ", 'properties.max.partition.fetch.bytes' = '100000', 'properties.max.poll.records' = '10', 'scan.watermark.alignment.group' = 'g', 'scan.watermark.alignment.max-drift' = '1 s'";
    JsonNode found = onScript("compare", IDLES, own, "--catch-up").json();

    assertThat(found.at("/policies/0/catchUp/maxDriftMs").asInt()).isEqualTo(1_000);
    assertThat(found.at("/policies/0/catchUp/assumed").asText()).contains("up to 48 records");
    assertThat(found.at("/policies/0/catchUp/lost").asInt()).isZero();
    assertThat(found.get("warnings")).isEmpty();
  }

  @Test
  void aScriptWhoseWatermarkComesAfterItsSourceFailsItsBudget() throws IOException {
    Cli run = onScript("compare", "", "'connector' = 'kinesis'", "--catch-up --max-lost 1%");

    assertThat(run.json().get("conclusion").asText())
        .startsWith("Live, with lag 1s, all 400 rows are right. Catching up, up to 99%")
        .contains("assigned after the source");
    assertThat(run.json().at("/findings/0/cure/after/lost").asInt(-1)).isZero();
    assertThat(run.exit()).isOne();
  }

  @Test
  void doctorAndTuneGiveAScriptAnIdleTimeoutThatSurvives() throws IOException {
    JsonNode finding = onScript("doctor", IDLES, KAFKA, "--target 99%").json().at("/findings/0");
    JsonNode tuned = onScript("tune", IDLES, KAFKA, "--catch-up").json();

    assertThat(finding.get("code").asText()).isEqualTo("catch-up-loss");
    assertThat(finding.at("/cure/setting").asText()).contains("idle-timeout' = '20 s'");
    assertThat(tuned.at("/recommended/maxDriftMs").asInt()).isEqualTo(240_000);
    assertThat(tuned.at("/recommended/catchUp/lost").asInt(-1)).isZero();
    assertThat(tuned.at("/asWritten/catchUp/lost").asInt()).isGreaterThan(300);
  }

  @Test
  void theKitReadsABacklogToo() {
    for (boolean inSource : List.of(true, false)) {
      JobReplay job =
          JobReplay.of(
                  flink -> {
                    WatermarkStrategy<String> times =
                        WatermarkStrategy.<String>forBoundedOutOfOrderness(Duration.ofSeconds(1))
                            .withTimestampAssigner(
                                (line, unused) -> Json.parse(line).get("event_time").asLong());
                    DataStream<String> read =
                        flink.fromSource(
                            KafkaSource.<String>builder()
                                .setBootstrapServers("never-started:1")
                                .setTopics("t")
                                .setProperty("max.partition.fetch.bytes", "40000")
                                .setValueOnlyDeserializer(new SimpleStringSchema())
                                .build(),
                            inSource ? times : WatermarkStrategy.noWatermarks(),
                            "t");
                    (inSource ? read : read.assignTimestampsAndWatermarks(times))
                        .map(line -> 1L)
                        .windowAll(TumblingEventTimeWindows.of(Duration.ofSeconds(10)))
                        .reduce(Long::sum)
                        .print();
                  })
              .withTape("t", TestTape.read(tape));

      job.output(Long.class).assertLostAtMost("0%");
      assertThat(job.catchingUp(100).output(Long.class).late())
          .hasSizeBetween(inSource ? 0 : 1_900, inSource ? 0 : 2_000);
    }
  }

  private JsonNode cost(String flags) {
    Cli run = Cli.run("compare", tape, flags, "--catch-up --format json");
    assertThat(run.exit()).as(run.err()).isZero();
    return run.json().at("/policies/0/catchUp");
  }

  private Cli onScript(String command, String settings, String options, String flags)
      throws IOException {
    return Cli.run(
        command,
        Files.writeString(folder.resolve("job.sql"), SCRIPT.formatted(settings, options)),
        tape,
        READING,
        flags,
        "--format json");
  }

  private Path tapeOf(int events) throws IOException {
    return Files.write(
        folder.resolve(events + ".jsonl"),
        IntStream.range(0, events)
            .mapToObj(
                i ->
                    "{\"k\":\"a\",\"x\":%s,\"partition\":%d,\"event_time\":%d,\"arrival_time\":%d}"
                        .formatted(
                            1.0 / (i + 3),
                            i % 2,
                            1_772_442_000_000L + i * 1_000L,
                            1_772_442_000_100L + i * 1_000L))
            .toList());
  }
}
