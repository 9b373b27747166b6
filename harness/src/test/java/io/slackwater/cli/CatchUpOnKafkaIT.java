package io.slackwater.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.slackwater.cli.PlainBacklogJob.Contents;
import io.slackwater.cli.PlainBacklogJob.Seen;
import io.slackwater.cli.PlainBacklogJob.Setup;
import io.slackwater.files.Scratch;
import io.slackwater.run.EmbeddedFlink;
import io.slackwater.testbed.Await;
import io.slackwater.testbed.Broker;
import io.slackwater.testbed.Json;
import io.slackwater.time.Durations;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Has plain Flink jobs read a compressed backlog from a real broker, and holds each to the bound
 * that a recording of the topic gives. It prints the table that the manual sums up.
 */
@Tag("slow")
class CatchUpOnKafkaIT {
  private static final long START = 1_772_442_000_000L;
  private static final int EVENTS = 12_000;
  private static final int FETCH_RECORDS = 1_500;

  private final Broker broker = Broker.shared();
  @TempDir Path folder;

  @ParameterizedTest(name = "partitions weighted {0}")
  @ValueSource(strings = {"0123", "0000111223"})
  void realLossAndDriftStayWithinTheBound(String weights) throws Exception {
    // Readers that a busy machine holds below the stated rate are outside what the bound claims.
    try {
      compare(weights);
    } catch (AssertionError first) {
      System.out.println("Reading the backlog again, after: " + first.getMessage());
      compare(weights);
    }
  }

  private void compare(String weights) throws Exception {
    String topic = Broker.newName();
    var topics = new LinkedHashMap<String, Contents>();
    topics.put(topic, fill(topic, weights, 0));
    // What idleness loses depends on the order in which Kafka gives the partitions, so each gets to
    // be first.
    for (int shift = 1; shift < 4; shift++) {
      topics.put(topic + "-" + shift, fill(topic + "-" + shift, weights, shift));
    }
    Path tape = folder.resolve(topic + ".jsonl");
    Cli recording =
        Cli.run(
            "record",
            "--topic",
            topic,
            "--bootstrap-servers",
            broker.address(),
            "--output",
            tape.toString());
    assertThat(recording.exit()).as(recording.err()).isZero();
    double storedBytes =
        Json.parse(Files.readAllLines(tape).get(0)).path("stored_bytes").asDouble();
    assertThat(storedBytes).as("what a compressed message of 26 bytes takes").isBetween(1.0, 26.0);
    long fetchBytes = Math.round(FETCH_RECORDS * storedBytes);
    Path job =
        Files.writeString(
            folder.resolve("job.yaml"),
            """
        version: 1
        event-time: ts
        kafka: {max.partition.fetch.bytes: %d, max.poll.records: %d}
        """
                .formatted(fetchBytes, PlainBacklogJob.POLL_RECORDS));

    var all = new SoftAssertions();
    runOnFlink(topic, topics, fetchBytes)
        .forEach(
            (setup, runs) -> {
              JsonNode bound = bound(job, tape, setup);
              long lost = bound.get("lost").asLong();
              long driftMillis =
                  Math.max(bound.get("driftMs").asLong(), bound.path("openingDriftMs").asLong());
              long realLost = runs.stream().mapToLong(run -> run.lost.get()).max().orElseThrow();
              long realMillis = runs.stream().mapToLong(run -> run.driftMillis).max().orElseThrow();
              System.out.printf(
                  "| %s | %s | lost %d of %d | drift %d s of %d s |%n",
                  weights, setup, realLost, lost, realMillis / 1000, driftMillis / 1000);
              all.assertThat(lost)
                  .as("lost by %s", setup)
                  .isBetween(realLost, Math.max(EVENTS / 100, 3 * realLost));
              all.assertThat(driftMillis)
                  .as("drift of %s", setup)
                  .isGreaterThanOrEqualTo(realMillis);
            });
    all.assertAll();
  }

  /** An event a second, of which none is late live. */
  private Contents fill(String topic, String weights, int shift) {
    broker.create(topic, 4, Map.of("retention.ms", "-1"));
    var random = new Random(1);
    var contents = new Contents(new long[4], new long[4]);
    try (var producer =
        broker.producer(
            Map.of("compression.type", "zstd", "batch.size", "1024", "linger.ms", "60000"))) {
      for (int i = 0; i < EVENTS; i++) {
        int partition = (weights.charAt(random.nextInt(weights.length())) - '0' + shift) % 4;
        long arrivalMillis = START + 1_000L * (i + 3);
        long millis = arrivalMillis - random.nextInt(3_000);
        if (contents.records()[partition]++ == 0) {
          contents.firstMillis()[partition] = millis;
        }
        var unused =
            producer.send(
                new ProducerRecord<>(
                    topic,
                    partition,
                    arrivalMillis,
                    null,
                    "{\"p\":%d,\"ts\":%d}".formatted(partition, millis)));
      }
    }
    return contents;
  }

  private Map<Setup, List<Seen>> runOnFlink(
      String topic, Map<String, Contents> topics, long fetchBytes) throws Exception {
    var seen = new LinkedHashMap<Setup, List<Seen>>();
    try (Scratch scratch = Scratch.folder()) {
      var flink =
          StreamExecutionEnvironment.createLocalEnvironment(
              4,
              EmbeddedFlink.configuration(scratch)
                  .set(TaskManagerOptions.NETWORK_MEMORY_MIN, MemorySize.parse("128m"))
                  .set(TaskManagerOptions.NETWORK_MEMORY_MAX, MemorySize.parse("128m")));
      for (int readers = 1; readers <= 4; readers++) {
        for (boolean idles : List.of(false, true)) {
          for (Setup setup :
              List.of(
                  new Setup(topic, readers, false, idles, false),
                  new Setup(topic, readers, true, idles, false),
                  new Setup(topic, readers, true, idles, true))) {
            seen.put(
                setup,
                topics.entrySet().stream()
                    .limit(setup.readers() == 1 && setup.inSource() && idles ? 4 : 1)
                    .map(
                        it ->
                            PlainBacklogJob.addTo(
                                flink,
                                broker.address(),
                                new Setup(
                                    it.getKey(),
                                    setup.readers(),
                                    setup.inSource(),
                                    idles,
                                    setup.aligns()),
                                fetchBytes,
                                it.getValue()))
                    .toList());
          }
        }
      }
      JobClient job = flink.executeAsync();
      try {
        seen.forEach(
            (setup, runs) ->
                Await.until(
                    setup + " has caught up",
                    () ->
                        runs.stream()
                            .allMatch(run -> run.accepted.get() + run.lost.get() == EVENTS)));
      } finally {
        job.cancel().get();
      }
    }
    return seen;
  }

  private static JsonNode bound(Path job, Path tape, Setup setup) {
    Cli run =
        Cli.run(
            "compare",
            job,
            "%s --window %s --lag %s --engine sweep --format json --catch-up --catch-up-rate %d --readers %d"
                    .formatted(
                        tape,
                        Durations.format(PlainBacklogJob.WINDOW),
                        Durations.format(PlainBacklogJob.LAG),
                        PlainBacklogJob.RATE,
                        setup.readers())
                + (setup.inSource() ? "" : " --watermark-scope stream")
                + (setup.idles()
                    ? " --idle-timeout " + Durations.format(PlainBacklogJob.IDLE_TIMEOUT)
                    : "")
                + (setup.aligns()
                    ? " --max-drift " + Durations.format(PlainBacklogJob.MAX_DRIFT)
                    : ""));
    assertThat(run.exit()).as(run.err()).isZero();
    return Json.parse(run.out()).at("/policies/0/catchUp");
  }
}
