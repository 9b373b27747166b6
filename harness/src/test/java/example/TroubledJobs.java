package example;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.co.ProcessJoinFunction;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingProcessingTimeWindows;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.util.Collector;

/**
 * Submits plain jobs that use nothing of Slackwater's, each as a DataStream and in SQL. It is
 * compiled again for each release of Flink.
 *
 * <p>The arguments are the broker, a prefix for topics, and then each job as {@code
 * NAME:SHAPE:TASKS:TOPIC[,TOPIC]:TRAITS}.
 */
public final class TroubledJobs {
  private static final Duration WINDOW = Duration.ofSeconds(5);

  private final String broker;
  private final String prefix;
  private final String name;
  private final String shape;
  private final int tasks;
  private final String[] topics;
  private final String traits;

  private TroubledJobs(String broker, String prefix, String[] job) {
    this.broker = broker;
    this.prefix = prefix;
    name = job[0];
    shape = job[1];
    tasks = Integer.parseInt(job[2]);
    topics = job[3].split(",", -1);
    traits = job[4];
  }

  public static void main(String[] args) throws Exception {
    for (int i = 2; i < args.length; i++) {
      var job = new TroubledJobs(args[0], args[1], args[i].split(":", -1));
      job.submitDataStream();
      if (!job.traits.contains("after")) {
        job.submitSql();
      }
    }
  }

  private void submitDataStream() throws Exception {
    StreamExecutionEnvironment flink = environment();
    DataStream<Long> first = read(flink, topics[0]);
    DataStream<Long> all = shape.equals("union") ? first.union(read(flink, topics[1])) : first;
    var keyed = all.keyBy(millis -> millis % 7);
    DataStream<Long> results =
        switch (shape) {
          case "sum" -> keyed.reduce(Math::max);
          case "clock" -> keyed.window(TumblingProcessingTimeWindows.of(WINDOW)).reduce(Math::max);
          case "join" ->
              keyed
                  .intervalJoin(read(flink, topics[1]).keyBy(millis -> millis % 7))
                  .between(Duration.ZERO, WINDOW)
                  .process(new Left());
          default ->
              keyed.window(TumblingEventTimeWindows.of(WINDOW)).reduce(Math::max).name("Revenue");
        };
    results.sinkTo(new DiscardingSink<>());
    flink.executeAsync(name);
  }

  private DataStream<Long> read(StreamExecutionEnvironment flink, String topic) {
    WatermarkStrategy<Long> strategy =
        (traits.contains("unmarked")
                ? WatermarkStrategy.<Long>noWatermarks()
                : WatermarkStrategy.<Long>forBoundedOutOfOrderness(Duration.ofSeconds(2)))
            .withTimestampAssigner((millis, unused) -> millis);
    if (traits.contains("idle")) {
      strategy = strategy.withIdleness(Duration.ofSeconds(5));
    }
    boolean after = traits.contains("after");
    String work = traits;
    DataStream<Long> read =
        flink
            .fromSource(
                KafkaSource.<Long>builder()
                    .setBootstrapServers(broker)
                    .setTopics(prefix + topic)
                    .setValueOnlyDeserializer(new Millis())
                    .build(),
                after ? WatermarkStrategy.noWatermarks() : strategy,
                prefix + topic + " [in]")
            .map(millis -> new Work().eval(millis, work));
    DataStream<Long> dealt = traits.contains("shuffled") ? read.rebalance() : read;
    return after ? dealt.assignTimestampsAndWatermarks(strategy) : read;
  }

  private void submitSql() {
    var tables = StreamTableEnvironment.create(environment());
    tables.getConfig().set("pipeline.name", name + "-sql").set("table.local-time-zone", "UTC");
    if (traits.contains("idle")) {
      tables.getConfig().set("table.exec.source.idle-timeout", "5 s");
    }
    if (traits.contains("unmarked")) {
      tables.getConfig().set("pipeline.auto-watermark-interval", "0");
    }
    tables.createTemporarySystemFunction("work", Work.class);
    for (String topic : topics) {
      tables.executeSql(
          """
          CREATE TABLE `%s` (millis BIGINT, k AS MOD(work(millis, '%s'), 7), ts AS TO_TIMESTAMP_LTZ(millis, 3), pt AS PROCTIME()%s)
          WITH ('connector' = 'kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '%s',
                'scan.startup.mode' = 'earliest-offset', 'format' = 'json')"""
              .formatted(
                  topic,
                  traits,
                  shape.equals("clock") ? "" : ", WATERMARK FOR ts AS ts - INTERVAL '2' SECOND",
                  prefix + topic,
                  broker));
    }
    tables.executeSql("CREATE TABLE results (k BIGINT, n BIGINT) WITH ('connector' = 'blackhole')");
    tables.executeSql(
        "CREATE VIEW everything AS SELECT * FROM `%s`".formatted(topics[0])
            + (shape.equals("union") ? " UNION ALL SELECT * FROM `" + topics[1] + "`" : ""));
    tables.executeSql(
        "INSERT INTO results "
            + switch (shape) {
              case "sum" -> "SELECT k, MAX(millis) FROM everything GROUP BY k";
              case "join" ->
                  "SELECT a.k, b.millis FROM everything a JOIN `%s` b ON a.k = b.k AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '5' SECOND"
                      .formatted(topics[1]);
              default ->
                  "SELECT k, COUNT(*) FROM TABLE(TUMBLE(TABLE everything, DESCRIPTOR(%s), INTERVAL '5' SECOND)) GROUP BY k, window_start, window_end"
                      .formatted(shape.equals("clock") ? "pt" : "ts");
            });
  }

  private StreamExecutionEnvironment environment() {
    var settings = new Configuration();
    settings.setString("parallelism.default", Integer.toString(tasks));
    settings.setString("restart-strategy.fixed-delay.delay", "4 s");
    settings.setString(
        "pipeline.operator-chaining.enabled", Boolean.toString(!traits.contains("unchained")));
    return StreamExecutionEnvironment.getExecutionEnvironment(settings);
  }

  /** What a job does with each record: nothing, or take its time, or fail. */
  public static final class Work extends ScalarFunction {
    private static final long serialVersionUID = 1L;

    public Long eval(Long millis, String traits) throws InterruptedException {
      if (traits.contains("failing")) {
        throw new IllegalStateException("No rate for this currency");
      }
      if (traits.contains("slow")) {
        Thread.sleep(50);
      }
      return millis;
    }
  }

  private static final class Millis extends AbstractDeserializationSchema<Long> {
    private static final long serialVersionUID = 1L;

    @Override
    public Long deserialize(byte[] json) {
      return Long.valueOf(new String(json, StandardCharsets.UTF_8).replaceAll("\\D", ""));
    }
  }

  private static final class Left extends ProcessJoinFunction<Long, Long, Long> {
    private static final long serialVersionUID = 1L;

    @Override
    public void processElement(Long left, Long right, Context context, Collector<Long> out) {
      out.collect(left);
    }
  }
}
