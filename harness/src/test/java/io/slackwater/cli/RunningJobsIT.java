package io.slackwater.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.slackwater.testbed.Await;
import io.slackwater.testbed.Broker;
import io.slackwater.testbed.StandaloneCluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Points {@code doctor} at a real cluster that runs one job for each fault and each sound case.
 * {@code .ci/flink-versions} gives it a folder of jars for each release of Flink.
 */
@Tag("slow")
@EnabledIfSystemProperty(named = "slackwater.clusters.sql", matches = ".+")
class RunningJobsIT {
  /** A job as {@link example.TroubledJobs} takes it, and what is to be found. */
  private static final Map<String, String> JOBS =
      Map.ofEntries(
          Map.entry("sound:window:1:busy:", ""),
          Map.entry("silent:window:2:orders:", "error stalled-partition shop_orders-3"),
          Map.entry("empty:window:1:half:", "error stalled-partition shop_half-1"),
          Map.entry("spare:window:3:busy:", "error spare-reader shop_busy"),
          Map.entry("spare-after:window:3:busy:after", "error spare-reader shop_busy"),
          Map.entry(
              "unchained:window:4:orders:after,unchained", "error stalled-partition shop_orders-3"),
          Map.entry("union:union:1:busy,quiet:", "error stalled-input shop_quiet"),
          Map.entry("join:join:1:busy,quiet:", "error stalled-input shop_quiet"),
          Map.entry("unmarked:window:1:busy:unmarked", "error no-watermarks shop_busy"),
          Map.entry("future:window:1:future:", "error future-timestamp shop_future-0"),
          Map.entry("quiet:window:1:quiet:", "info quiet-input shop_quiet"),
          Map.entry("late:window:1:late:", "warning late-drops"),
          Map.entry("failing:window:1:busy:failing", "error restarting"),
          Map.entry("idle:union:3:half,quiet:idle", ""),
          Map.entry("dealt:window:2:orders:after,shuffled", ""),
          Map.entry("backlog:window:1:backlog:slow", ""),
          Map.entry("clock:clock:1:busy:unmarked", ""),
          Map.entry("unused:sum:1:orders:", ""));

  private static final String PREFIX = "shop.";
  private static final ScheduledExecutorService FEED = Executors.newSingleThreadScheduledExecutor();
  private static KafkaProducer<String, String> producer;

  @TempDir Path folder;

  static List<Path> releases() throws IOException {
    try (Stream<Path> all = Files.list(Path.of(System.getProperty("slackwater.clusters.sql")))) {
      return all.sorted().toList();
    }
  }

  @BeforeAll
  @SuppressWarnings("FutureReturnValueIgnored")
  static void feed() {
    Broker broker = Broker.shared();
    Map.of("busy", 2, "orders", 4, "half", 2, "quiet", 1, "future", 1, "late", 1, "backlog", 2)
        .forEach((topic, partitions) -> broker.create(PREFIX + topic, partitions, Map.of()));
    producer = broker.producer(Map.of());
    Instant earlier = Instant.now().minus(Duration.ofMinutes(41));
    send("orders", earlier, 3);
    send("quiet", earlier, 0);
    send("future", Instant.parse("2099-01-01T00:00:00Z"), 0);
    for (int i = 0; i < 20_000; i++) {
      send("backlog", earlier.plusMillis(100L * i), 0, 1);
    }
    FEED.scheduleAtFixedRate(
        () -> {
          Instant now = Instant.now();
          send("busy", now, 0, 1);
          send("orders", now, 0, 1, 2);
          send("half", now, 0);
          send("future", now, 0);
          send("late", now, 0);
          send("late", earlier, 0);
        },
        0,
        500,
        TimeUnit.MILLISECONDS);
  }

  @AfterAll
  static void stopFeeding() {
    FEED.shutdownNow();
    producer.close();
  }

  @ParameterizedTest
  @MethodSource("releases")
  void eachFaultIsNamedAndNoSoundJobIsBlamed(Path jars) throws Exception {
    var expected = new TreeMap<String, String>();
    JOBS.forEach(
        (job, found) -> {
          String name = job.split(":", -1)[0];
          expected.put(name, found);
          if (!job.contains("after")) {
            expected.put(name + "-sql", found);
          }
        });
    String config =
        """
        metrics.fetcher.update-interval: 10s
        web.refresh-interval: 3s
        taskmanager.memory.managed.size: 1g
        """;
    try (var cluster = StandaloneCluster.ofRelease(folder, 56, jars, config)) {
      var run = new ArrayList<>(List.of("run", "-d", "-c", "example.TroubledJobs"));
      run.addAll(List.of(compiledFor(jars), Broker.shared().address(), PREFIX));
      run.addAll(JOBS.keySet().stream().sorted().toList());
      String said = cluster.flink(Map.of(), run.toArray(String[]::new));
      assertThat(cluster.get("/jobs/overview").path("jobs")).as(said).hasSize(expected.size());
      Await.until("the jobs run", () -> running(cluster) >= expected.size() - 2);
      Cli doctor = Cli.run("doctor", "http://" + cluster.address(), "--format json");

      assertThat(doctor.exit()).as(doctor.err()).isEqualTo(1);
      var found = new TreeMap<String, String>();
      doctor.json().path("jobs").forEach(job -> found.put(job.path("name").asText(), brief(job)));
      assertThat(found).as(doctor.out()).isEqualTo(expected);
      assertThat(doctor.out()).contains("No rate for this currency");
      System.out.printf(
          "Flink %s: doctor judged %d jobs in %s ms.%n",
          jars.getFileName(), found.size(), doctor.json().path("watchedMs"));
    }
  }

  private static String brief(JsonNode job) {
    var words = new ArrayList<String>();
    for (JsonNode finding : job.path("findings")) {
      words.add(finding.path("severity").asText());
      words.add(finding.path("code").asText());
      if (!finding.path("code").asText().matches("late-drops|restarting")) {
        // A source comes before its topic, in whose name Flink may hide the dot.
        JsonNode culprits = finding.path("culprits");
        words.add(culprits.path(culprits.size() - 1).asText().replace('.', '_'));
      }
    }
    return String.join(" ", words);
  }

  private static long running(StandaloneCluster cluster) throws InterruptedException {
    return cluster.get("/jobs/overview").findValues("tasks").stream()
        .filter(tasks -> tasks.path("running").asInt() > 0)
        .filter(tasks -> tasks.path("running").equals(tasks.path("total")))
        .count();
  }

  private String compiledFor(Path jars) throws IOException {
    String classes = Files.createDirectory(folder.resolve("classes")).toString();
    String jar = folder.resolve("jobs.jar").toString();
    try (Stream<Path> each = Files.list(jars)) {
      String path = each.map(Path::toString).collect(Collectors.joining(File.pathSeparator));
      tool(
          "javac",
          "-proc:none",
          "-cp",
          path,
          "-d",
          classes,
          "src/test/java/example/TroubledJobs.java");
    }
    tool("jar", "cf", jar, "-C", classes, ".");
    return jar;
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private static void send(String topic, Instant time, int... partitions) {
    for (int partition : partitions) {
      producer.send(
          new ProducerRecord<>(
              PREFIX + topic, partition, null, "{\"millis\":" + time.toEpochMilli() + "}"));
    }
  }
}
