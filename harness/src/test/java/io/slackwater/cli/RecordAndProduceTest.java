package io.slackwater.cli;

import static io.slackwater.testbed.Json.columns;
import static io.slackwater.testbed.Rig.event;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import io.slackwater.testbed.Broker;
import io.slackwater.testbed.Json;
import io.slackwater.testbed.Ports;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class RecordAndProduceTest {
  private static final Instant START = Instant.parse("2020-01-01T00:00:00Z");

  @TempDir Path folder;

  private final Broker broker = Broker.shared();
  private final String onBroker = "--bootstrap-servers " + broker.address();

  @Test
  void aRecordingMergesThePartitionsByTimeNotesEmptyOnesAndJoinsNoGroup() throws Exception {
    String topic = topicOfSixMinutes();

    Cli recorded = Cli.run("record", topic, onBroker, "--kafka group.id=" + topic);

    assertThat(recorded.out())
        .startsWith(
            "{\"schema\":\"slackwater.tape/1\",\"topic\":\""
                + topic
                + "\",\"partitions\":[0,1,2],\"stored_bytes\":");
    assertThat(columns(messages(recorded), "partition", "offset"))
        .containsExactly("0 0", "1 0", "0 1", "1 1", "0 2", "1 2");
    assertThat(recorded.err())
        .contains("Recorded 6 messages", "Partitions with no message: 2.", "CreateTime");
    try (Admin admin = broker.admin()) {
      assertThat(admin.listGroups().all().get()).noneMatch(group -> group.groupId().equals(topic));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--count 3, a0 a1 a2",
    "--from 2020-01-01T00:02:00Z --until 2020-01-01T00:04:00Z, a2 a3",
    "--from 2020-01-01T00:01:00Z --duration 2m, a1 a2",
    "--until 2020-01-01T00:05:00Z --duration 1m, a4",
    "--duration 1h, ''"
  })
  void aPartOfATopicCanBeRecorded(String flags, String ids) {
    Cli recorded = Cli.run("record", topicOfSixMinutes(), onBroker, flags);

    assertThat(recorded.exit()).isZero();
    assertThat(
            messages(recorded).stream()
                .map(line -> Json.parse(line.path("payload").asText()).path("id").asText())
                .collect(joining(" ")))
        .isEqualTo(ids);
  }

  @Test
  void onlyTheMappedFieldsCanBeKeptAndTheTapeStillReplays() throws Exception {
    String topic = broker.newTopic(1);
    try (var producer = broker.producer(Map.of())) {
      var headers = new RecordHeaders().add("card", "secret".getBytes(UTF_8));
      producer
          .send(
              new ProducerRecord<>(
                  topic,
                  0,
                  "secret",
                  "{\"order\":{\"at\":1577836800000,\"shop\":\"s1\",\"email\":\"secret\"}}",
                  headers))
          .get();
      producer.send(new ProducerRecord<>(topic, 0, "secret", "unreadable secret")).get();
    }
    String fields = "--event-time order.at --key order.shop";

    Cli recorded = Cli.run("record", topic, onBroker, fields, "--only-fields");
    Path tape = Files.writeString(folder.resolve("tape.jsonl"), recorded.out());

    assertThat(recorded.out()).doesNotContain("secret");
    assertThat(
            Cli.run("replay", tape, fields, "--window 1m --lag 0 --format json")
                .json()
                .at("/open/0/key")
                .asText())
        .isEqualTo("s1");
  }

  @Test
  void fieldNamesThatWouldKeepNothingAreRefusedOrNamed() {
    String topic = topicOfSixMinutes();

    Cli noTime =
        Cli.run(
            "record",
            topic,
            onBroker,
            "--only-fields --event-time craeted --output",
            folder.resolve("t"));
    Cli noKey = Cli.run("record", topic, onBroker, "--only-fields --key shpo");

    assertThat(noTime.exit()).isEqualTo(2);
    assertThat(noTime.err()).contains("it has no \"craeted\"");
    assertThat(folder).isEmptyDirectory();
    assertThat(noKey.err()).contains("--key names \"shpo\", which is not in the first 6 messages");
  }

  @Test
  void aNewTopicWithPartitionsThatTheTapeLeavesEmptyGetsAWarning() throws IOException {
    Path tape = Files.writeString(folder.resolve("tape.csv"), "ts,partition\n1577836800,1\n");

    assertThat(Cli.run("produce", tape, onBroker, "--topic " + Broker.newName()).err())
        .contains("fills 1 of the topic's 2 partitions");
  }

  @Test
  void aRecordingEndsOnAnAbortedTransactionWithoutItsRecords() throws Exception {
    String topic = broker.newTopic(1);
    broker.send(topic, 0, event("a", 1));
    try (var producer = broker.producer(Map.of("transactional.id", topic))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(topic, event("a", 2))).get();
      producer.abortTransaction();
    }

    assertThat(messages(Cli.run("record", topic, onBroker))).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"tape.jsonl.gz, 1f8b", "tape.jsonl.zst, 28b5"})
  void aRecordedTapeIsProducedAsItWasAndIsSafeFromRetention(String name, String magic)
      throws IOException {
    String topic = topicOfSixMinutes();
    broker.send(topic, 1, "not json", null);
    Path tape = folder.resolve(name);
    Cli.run("record", topic, onBroker, "--output", tape);
    String copy = Broker.newName();

    Cli produced = Cli.run("produce", tape, onBroker, "--topic " + copy);

    assertThat(HexFormat.of().formatHex(Files.readAllBytes(tape))).startsWith(magic);
    assertThat(produced.out()).isEqualTo("Wrote 8 records to " + copy + ".\n");
    assertThat(produced.err()).contains("3 partitions and no time limit");
    assertThat(contents(copy)).containsExactlyInAnyOrderElementsOf(contents(topic));
  }

  @Test
  void aTableIsProducedAsJsonInArrivalOrderAtItsPace() throws IOException {
    Path tape =
        Files.writeString(
            folder.resolve("tape.csv"),
            "ts;arrival_time;partition;note\n1577836800;1577836830;west;second\n1577836800;1577836810;east;first\n");
    String topic = Broker.newName();
    long startedMillis = System.currentTimeMillis();

    Cli.run("produce", tape, onBroker, "--speed 20 --topic " + topic);

    assertThat(broker.read(topic))
        .extracting(
            ConsumerRecord::partition, record -> Json.parse(record.value()).path("note").asText())
        .containsExactlyInAnyOrder(tuple(0, "first"), tuple(1, "second"));
    assertThat(broker.read(topic))
        .anyMatch(record -> record.partition() == 1 && record.timestamp() >= startedMillis + 1000);
  }

  @Test
  void thePastOfACompactedTopicGetsAWarning() {
    String topic = Broker.newName();
    broker.create(topic, 1, Map.of("cleanup.policy", "compact"));

    assertThat(Cli.run("record", topic, onBroker).err()).contains("is compacted");
  }

  @Test
  void aRecordThatIsStampedFarAheadIsKept() throws IOException {
    long ahead = Instant.parse("2999-01-01T00:00:00Z").toEpochMilli();
    Path tape =
        Files.writeString(
            folder.resolve("tape.jsonl"),
            "{\"topic\":\"t\",\"partition\":0,\"offset\":0,\"ts\":%d,\"payload\":{\"ts\":%1$d}}"
                .formatted(ahead));
    String created = Broker.newName();
    String existing = broker.newTopic(1);

    Cli.run("produce", tape, onBroker, "--topic " + created);
    Cli restamped = Cli.run("produce", tape, onBroker, "--topic " + existing);

    assertThat(broker.read(created)).extracting(ConsumerRecord::timestamp).containsExactly(ahead);
    assertThat(broker.read(existing)).hasSize(1);
    assertThat(restamped.err()).contains("too far ahead");
  }

  @Test
  void aTopicWithTooFewPartitionsAndAPaceWithNoArrivalsAreRefused() throws IOException {
    Path tape = Files.writeString(folder.resolve("tape.csv"), "ts,partition\n1577836800,4\n");
    String topic = "--topic " + broker.newTopic(2);

    assertThat(Cli.run("produce", tape, onBroker, topic).err()).contains("needs 5 partitions");
    assertThat(Cli.run("produce", tape, onBroker, topic, "--speed 1").err())
        .contains("no arrival times");
  }

  @Test
  void aMissingTopicAndAnUnreachableBrokerFailWithTheCauseAndLeaveNoFile() throws IOException {
    Cli missing = Cli.run("record no-such-topic", onBroker, "--output", folder.resolve("a"));
    Cli unreachable;
    try (ServerSocket silent = Ports.silent()) {
      unreachable =
          Cli.run(
              "record orders --kafka default.api.timeout.ms=300 --bootstrap-servers 127.0.0.1:"
                  + silent.getLocalPort(),
              "--output",
              folder.resolve("b"));
    }

    assertThat(List.of(missing.exit(), unreachable.exit())).containsExactly(2, 3);
    assertThat(missing.err()).contains("has no topic \"no-such-topic\"");
    assertThat(unreachable.err()).contains("no broker answered");
    assertThat(folder).isEmptyDirectory();
  }

  /** One event a minute, on partitions 0 and 1 in turn. Partition 2 stays empty. */
  private String topicOfSixMinutes() {
    String topic = Broker.newName();
    broker.create(topic, 3, Map.of("retention.ms", "-1"));
    try (var producer = broker.producer(Map.of())) {
      for (int minute = 0; minute < 6; minute++) {
        var headers = new RecordHeaders().add("trace", new byte[] {'t'});
        producer
            .send(
                new ProducerRecord<>(
                    topic,
                    minute % 2,
                    START.plusSeconds(60L * minute).toEpochMilli(),
                    "k",
                    event("a", minute),
                    headers))
            .get();
      }
    } catch (ExecutionException | InterruptedException e) {
      throw new AssertionError(e);
    }
    return topic;
  }

  private List<String> contents(String topic) {
    return broker.read(topic).stream()
        .map(
            record ->
                Arrays.asList(
                        record.partition(),
                        record.offset(),
                        record.timestamp(),
                        record.key(),
                        record.value(),
                        record.headers())
                    .toString())
        .toList();
  }

  private static List<JsonNode> messages(Cli recorded) {
    return recorded.out().lines().skip(1).map(Json::parse).toList();
  }
}
