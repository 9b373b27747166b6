package io.slackwater.cli;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.util.OutputTag;

/**
 * A plain Flink job that reads a backlog at a set rate, and notes what it loses. It uses no class
 * of Slackwater's.
 */
final class PlainBacklogJob {
  static final int RATE = 500;
  static final int POLL_RECORDS = 100;
  static final Duration WINDOW = Duration.ofSeconds(10);
  static final Duration LAG = Duration.ofSeconds(5);
  static final Duration IDLE_TIMEOUT = Duration.ofSeconds(5);
  static final Duration MAX_DRIFT = Duration.ofMinutes(5);

  private static final Map<Setup, Seen> SEEN = new ConcurrentHashMap<>();

  private PlainBacklogJob() {}

  record Setup(String topic, int readers, boolean inSource, boolean idles, boolean aligns)
      implements Serializable {}

  /** For each partition, how many records it has and the time of its first. */
  @SuppressWarnings("ArrayRecordComponent")
  record Contents(long[] records, long[] firstMillis) {}

  /** What one job has done so far. */
  static final class Seen {
    final AtomicLong accepted = new AtomicLong();
    final AtomicLong lost = new AtomicLong();
    private final CountDownLatch started;
    private final long[] unread;
    private final long[] greatest;
    volatile long driftMillis;

    private Seen(int readers, long[] records, long[] firstMillis) {
      started = new CountDownLatch(readers);
      unread = records.clone();
      greatest = firstMillis.clone();
    }

    private synchronized void read(int partition, long millis) {
      unread[partition]--;
      greatest[partition] = Math.max(greatest[partition], millis);
      for (int other = 0; other < unread.length; other++) {
        driftMillis =
            Math.max(driftMillis, unread[other] > 0 ? greatest[partition] - greatest[other] : 0);
      }
    }
  }

  /** Each message is like {@code {"p":2,"ts":1772442000000}}. */
  static Seen addTo(
      StreamExecutionEnvironment flink,
      String broker,
      Setup setup,
      long fetchBytes,
      Contents contents) {
    var seen = new Seen(setup.readers(), contents.records(), contents.firstMillis());
    SEEN.put(setup, seen);
    WatermarkStrategy<String> strategy =
        WatermarkStrategy.<String>forBoundedOutOfOrderness(LAG)
            .withTimestampAssigner((message, unused) -> millisOf(message));
    strategy = setup.idles() ? strategy.withIdleness(IDLE_TIMEOUT) : strategy;
    strategy =
        setup.aligns() ? strategy.withWatermarkAlignment(setup.toString(), MAX_DRIFT) : strategy;
    SingleOutputStreamOperator<String> read =
        flink
            .fromSource(
                KafkaSource.<String>builder()
                    .setBootstrapServers(broker)
                    .setTopics(setup.topic())
                    .setProperty("max.partition.fetch.bytes", Long.toString(fetchBytes))
                    .setProperty("max.poll.records", Integer.toString(POLL_RECORDS))
                    .setValueOnlyDeserializer(new SimpleStringSchema())
                    .build(),
                setup.inSource() ? strategy : WatermarkStrategy.noWatermarks(),
                "backlog")
            .setParallelism(setup.readers())
            .map(new Throttle(setup))
            .setParallelism(setup.readers());
    var late = new OutputTag<>("late", Types.STRING);
    (setup.inSource()
            ? read
            : read.assignTimestampsAndWatermarks(strategy).setParallelism(setup.readers()))
        .windowAll(TumblingEventTimeWindows.of(WINDOW))
        .sideOutputLateData(late)
        .aggregate(new Count(setup))
        .getSideOutput(late)
        .map(message -> requireNonNull(SEEN.get(setup)).lost.incrementAndGet())
        .setParallelism(1)
        .sinkTo(new DiscardingSink<>())
        .setParallelism(1);
    return seen;
  }

  private static long millisOf(String message) {
    return Long.parseLong(message, 12, message.length() - 1, 10);
  }

  private static final class Throttle implements MapFunction<String, String> {
    private static final long serialVersionUID = 1L;
    private final Setup setup;
    private long startNanos;
    private long count;

    Throttle(Setup setup) {
      this.setup = setup;
    }

    @Override
    public String map(String message) throws InterruptedException {
      Seen seen = requireNonNull(SEEN.get(setup));
      if (count == 0) {
        // Many jobs start at once here, which would set one's readers further apart than a cluster
        // does.
        seen.started.countDown();
        seen.started.await();
        startNanos = System.nanoTime();
      }
      long aheadNanos = startNanos + count++ * 1_000_000_000 / RATE - System.nanoTime();
      // A reader that alignment has held does not then make up for it.
      startNanos -= Math.min(0, aheadNanos + 100_000_000);
      if (aheadNanos > 20_000_000) {
        LockSupport.parkNanos(aheadNanos);
      }
      seen.read(message.charAt(5) - '0', millisOf(message));
      return message;
    }
  }

  private record Count(Setup setup) implements AggregateFunction<String, Long, Long> {
    @Override
    public Long createAccumulator() {
      return 0L;
    }

    @Override
    public Long add(String message, Long count) {
      requireNonNull(SEEN.get(setup)).accepted.incrementAndGet();
      return count + 1;
    }

    @Override
    public Long getResult(Long count) {
      return count;
    }

    @Override
    public Long merge(Long one, Long other) {
      return one + other;
    }
  }
}
