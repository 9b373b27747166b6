package io.slackwater.bench;

import io.slackwater.files.Scratch;
import io.slackwater.job.JobSettings;
import io.slackwater.job.ProductionJob;
import io.slackwater.replay.flink.EmbeddedFlink;
import io.slackwater.settings.Settings;
import io.slackwater.testbed.Broker;
import io.slackwater.testbed.LocalBroker;
import io.slackwater.testbed.Rig;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The production job, with backfill and freshness on, against a {@link PlainKafkaJob}. Both read
 * one topic of a broker in this JVM to its end, and write exactly-once. They take turns, after a
 * round to warm up; the time of the same job on four events is taken off as start-up.
 *
 * <p>Arguments: the number of events (5,000,000), of rounds (5), and the parallelisms (2,1).
 */
public final class ProductionBenchmark {
  private static final int PARTITIONS = 4;
  private static final int KEYS = 1000;

  private final Broker broker = LocalBroker.shared().plain();

  private ProductionBenchmark() {}

  /** Adds a job that reads {@code topic} and writes {@code resultsTopic}. */
  private interface Contender {
    void addTo(StreamExecutionEnvironment flink, String topic, String resultsTopic);
  }

  public static void main(String[] args) throws Exception {
    int events = args.length > 0 ? Integer.parseInt(args[0]) : 5_000_000;
    int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 5;
    var benchmark = new ProductionBenchmark();
    Filled full = benchmark.fill(events);
    Filled tiny = benchmark.fill(PARTITIONS);
    System.out.println(
        "| Parallelism | Plain job, events/s | Slackwater, events/s | Ratio |\n|--:|--:|--:|--:|");
    for (String tasks : (args.length > 2 ? args[2] : "2,1").split(",", -1)) {
      benchmark.race(full, tiny, Integer.parseInt(tasks), rounds);
    }
    // The broker's threads would keep the JVM alive.
    System.exit(0);
  }

  private record Filled(String topic, long events) {}

  private void race(Filled full, Filled tiny, int tasks, int rounds) throws Exception {
    List<Contender> contenders =
        List.of(
            (flink, topic, results) -> PlainKafkaJob.addTo(flink, broker.address(), topic, results),
            this::addOurs);
    double[][] seconds = new double[contenders.size()][rounds];
    for (int round = -1; round < rounds; round++) {
      for (int i = 0; i < contenders.size(); i++) {

        double whole = time(contenders.get(i), full, tasks);

        double startUp = time(contenders.get(i), tiny, tasks);
        System.err.printf(
            "%s, round %d: %.2f s, less %.2f s%n",
            i == 0 ? "plain" : "slackwater", round + 1, whole, startUp);
        seconds[i][Math.max(0, round)] = whole - startUp;
      }
    }
    double plain = full.events() / median(seconds[0]);
    double ours = full.events() / median(seconds[1]);
    System.out.printf(
        Locale.ROOT, "| %d | %,.0f | %,.0f | %.2f× |%n", tasks, plain, ours, ours / plain);
  }

  private void addOurs(StreamExecutionEnvironment flink, String topic, String resultsTopic) {
    Settings settings =
        Rig.yaml(
            "window: 1m",
            "lag: 5s",
            "on-late: backfill",
            "until-end: true",
            "topic: " + topic,
            "results-topic: " + resultsTopic,
            "bootstrap-servers: " + broker.address());
    ProductionJob.addTo(flink, JobSettings.from(settings).prepared(notice -> {}));
  }

  private double time(Contender contender, Filled input, int tasks) throws Exception {
    String resultsTopic = Broker.newName();
    broker.create(resultsTopic, 1, Map.of("retention.ms", "-1"));
    try (Scratch scratch = Scratch.folder()) {
      Configuration configuration =
          EmbeddedFlink.configuration(scratch)
              .set(CoreOptions.DEFAULT_PARALLELISM, tasks)
              .set(PipelineOptions.OBJECT_REUSE, true)
              .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofSeconds(10))
              .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, scratch.path().toUri().toString());
      var flink = StreamExecutionEnvironment.createLocalEnvironment(configuration);
      contender.addTo(flink, input.topic(), resultsTopic);
      System.gc();
      Duration cpuBefore = cpuTime();
      double seconds = flink.execute().getNetRuntime() / 1000.0;
      System.err.printf(
          "  %,d events: %.1f s of CPU%n",
          input.events(), cpuTime().minus(cpuBefore).toMillis() / 1000.0);
      long counted =
          broker.values(resultsTopic).stream()
              .mapToLong(result -> result.path("count").asLong())
              .sum();
      if (counted != input.events()) {
        throw new AssertionError("Counted " + counted + " of " + input.events() + " events");
      }
      return seconds;
    }
  }

  /** A thousand events a second, none delayed past the lag, so that both jobs count them all. */
  private Filled fill(int events) {
    String topic = broker.newTopic(PARTITIONS);
    var random = new Random(1);
    try (var producer =
        broker.producer(
            Map.of("batch.size", "262144", "max.in.flight.requests.per.connection", "1"))) {
      for (int i = 0; i < events; i++) {
        long arrival = Rig.ZERO.toEpochMilli() + i;
        String value =
            "{\"id\":\"e"
                + i
                + "\",\"key\":\"shop-"
                + random.nextInt(KEYS)
                + "\",\"source\":\"till-"
                + random.nextInt(12)
                + "\",\"event_time\":"
                + (arrival - random.nextInt(4000))
                + ",\"arrival_time\":"
                + arrival
                + ",\"value\":"
                + BigDecimal.valueOf(random.nextInt(10_000), 2)
                + "}";
        var unused = producer.send(new ProducerRecord<>(topic, i % PARTITIONS, null, value));
      }
    }
    return new Filled(topic, events);
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
