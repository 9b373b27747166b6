package io.slackwater.testkit;

import java.time.Duration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Your own DataStream job, with a tape in the place of each source.
 *
 * <pre>{@code
 * JobReplay.of(() -> RevenueJob.main(new String[0]))
 *     .withTape("orders", TestTape.read(Path.of("orders.jsonl")))
 *     .output(Revenue.class)
 *     .matchedBy(row -> List.of(row.shop(), row.windowEnd()))
 *     .assertLostAtMost("0.1%");
 * }</pre>
 *
 * <p>The job's deserializers, watermark strategies and operators run on the calling thread, on the
 * tapes' time. Its sources and sinks are never started. Instances are immutable.
 */
public interface JobReplay {
  /** Code that builds a job on {@code getExecutionEnvironment()}, as a main method does. */
  @FunctionalInterface
  interface Main {
    void run() throws Exception;
  }

  /** Code that builds a job on the environment that it is given. */
  @FunctionalInterface
  interface Definition {
    void addTo(StreamExecutionEnvironment environment) throws Exception;
  }

  /** Runs {@code main} now, up to where it executes its job. */
  static JobReplay of(Main main) {
    return of(unused -> main.run());
  }

  /** Runs {@code definition} now. It need not execute the job. */
  static JobReplay of(Definition definition) {
    return PrivateClasses.make(JobReplay.class, "KitReplay", Definition.class, definition);
  }

  /**
   * With this tape for one source. Every source needs one.
   *
   * @param source its name, uid or topic, or {@code #2} for the second that the job makes
   */
  JobReplay withTape(String source, TestTape tape);

  /**
   * With this lag in place of the job's own, in every strategy that gives a source its watermarks.
   */
  JobReplay withLag(Duration lag);

  /** The same for one source, picked as by {@link #withTape}. */
  JobReplay withLag(String source, Duration lag);

  /**
   * With the tapes read as a backlog from Kafka, as after a restart: each reader takes a fetch from
   * one partition, and then from the next. The job's own fetch size and watermark alignment apply.
   *
   * @param rate the records that one reader handles in a second, such as 10,000
   */
  JobReplay catchingUp(int rate);

  /** Replays the job, and gives what reached its one sink that takes rows of this type. */
  <T> JobOutput<T> output(Class<T> type);

  /** Replays the job, and gives what reached the sink with this name, uid, topic or place. */
  <T> JobOutput<T> output(String sink, Class<T> type);
}
