package io.slackwater.runner;

import static java.util.Objects.requireNonNull;

import io.slackwater.multiplex.PartitionWatermarks;
import io.slackwater.multiplex.seam.Multiplexer;
import io.slackwater.multiplex.seam.NoMetrics;
import io.slackwater.policy.Partitioning;
import io.slackwater.rows.Contribution;
import io.slackwater.runner.seam.CapturedJob;
import io.slackwater.runner.seam.OperatorGraph;
import io.slackwater.runner.seam.TapeTimers;
import io.slackwater.runner.seam.Tracing;
import io.slackwater.time.Instants;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.jspecify.annotations.Nullable;

/**
 * Sends on the records of one source or assigner, each followed by the watermark that it causes in
 * its task.
 */
final class Watermarking<T> {
  /** The job's own idle timeout cannot be read, so this stands in and keeps idleness checks on. */
  static final Partitioning MAY_IDLE = Partitioning.DEFAULT.withIdleTimeout(Duration.ofDays(365));

  final CapturedJob.Assigner<T> step;
  private final List<Task> tasks = new ArrayList<>();
  private final boolean perPartition;
  private final boolean perReader;
  private final @Nullable Duration interval;
  private final long shiftMillis;
  private final @Nullable Hindsight hindsight;
  private final boolean capped;
  private final Tracing tracing;
  private final LongSupplier present;

  /** Set where alignment may pause its partitions. */
  boolean mayPause;

  /** Where there are any, no partition goes idle, and the lag is fixed. */
  SharedSums sums = SharedSums.NONE;

  private int records;
  private boolean metAnIdleJump;
  private long newestMillis = Instants.NONE;

  /**
   * One generator, as the tape left it.
   *
   * @param partition empty if it serves its whole task
   */
  record Channel(int task, String partition, long watermarkMillis, boolean idle, Silence silence) {}

  /**
   * Starts with no record sent.
   *
   * @param hands each task's partitions; empty for an assigner
   * @param hindsight if not null, it takes the strategy's place
   * @param present the arrival clock, in the job's event time
   */
  Watermarking(
      CapturedJob job,
      CapturedJob.Assigner<T> step,
      List<OperatorGraph.Emitter> emitters,
      List<List<String>> hands,
      SourceSetup setup,
      LagChange change,
      @Nullable Hindsight hindsight,
      Tracing tracing,
      LongSupplier present) {
    this.step = step;
    this.tracing = tracing;
    this.present = present;
    this.capped = change.capped();
    this.perReader = setup.perReader();
    this.perPartition = !perReader && !hands.isEmpty();
    this.interval = setup.interval();
    this.shiftMillis = change.shiftMillis();
    this.hindsight = hindsight;
    for (OperatorGraph.Emitter emitter : emitters) {
      List<String> own = perPartition ? hands.get(tasks.size()) : List.of();
      // A spare reader has only the generator of its main output, which no record reaches.
      tasks.add(
          new Task(
              emitter,
              change.appliedTo(job.copy(step.strategy())),
              own.isEmpty() ? List.of("") : own));
    }
  }

  // A strategy does not tell its idle timeout, so it is left in silence for that long.
  static <T> boolean idlesWithin(CapturedJob job, CapturedJob.Assigner<T> step, Duration silence) {
    try (var unused = TemporaryClassLoaderContext.of(job.loader())) {
      var probe =
          new PartitionWatermarks<>(
              job.copy(step.strategy()), MAY_IDLE, List.of(""), NoMetrics.GROUP);
      probe.tickAt(0);
      probe.tickAt(silence.toMillis());
      return probe.splitOf("").isIdle();
    }
  }

  void send(int number, T value, long timestampMillis, String partition, Silence.Moment now) {
    int record = records++;
    Task task = tasks.get(number);
    Input<T> input = perPartition ? requireNonNull(task.inputs.get(partition)) : task.first;
    List<Contribution> lineage = tracing.lineage();
    if (hindsight != null) {
      // No sooner, so that every scan of a table has had the record before this one.
      tracing.carry(List.of());
      raise(hindsight.after(record));
      tracing.carry(lineage);
    } else {
      Multiplexer.Split own = input.split;
      input.hasIdled |= own.isIdle();
      tracing.stamp(timestampMillis, shifted(own.watermarkMillis()), input.hasIdled);
    }
    newestMillis = Math.max(newestMillis, timestampMillis);
    metAnIdleJump |=
        timestampMillis != Instants.NONE
            && task.generators.isBehindAnIdleJump(timestampMillis - shiftMillis);
    if (sums.sends(record)) {
      task.emitter.record(value, timestampMillis);
    }
    // What a watermark releases is not made of the record that moved it.
    tracing.carry(List.of());
    if (hindsight == null && sums.isLandmark(record)) {
      task.show(
          value,
          capped ? Math.min(timestampMillis, present.getAsLong()) : timestampMillis,
          input,
          now);
    }
    tracing.carry(lineage);
  }

  /** How many it has been given or has skipped. */
  int records() {
    return records;
  }

  /** Counts records that are not sent. */
  void skip(int count) {
    records += count;
  }

  /**
   * Restarts the idle timer of a partition that alignment has paused. Flink stops that timer
   * meanwhile.
   */
  void keepActive(String partition) {
    tasks.forEach(task -> task.repeat(partition));
  }

  /** Has the timers tick, if the watermarks wait for ticks. */
  void start(TapeTimers timers) {
    tickAt(timers.absoluteTimeMillis());
    if (interval != null && !interval.isZero()) {
      timers.every(interval, this::tickAt);
    }
  }

  /** Call it whenever a record has moved the clock. */
  void clockMoved(long nowMillis) {
    if ((interval == null || interval.isZero()) && (hindsight != null || !isSteady())) {
      tickAt(nowMillis);
    }
  }

  boolean metAnIdleJump() {
    return metAnIdleJump;
  }

  long newestMillis() {
    return newestMillis;
  }

  void raise(long watermarkMillis) {
    for (Task task : tasks) {
      task.raise(watermarkMillis);
    }
  }

  /** One task has no more input. */
  void end(int task) {
    tasks.get(task).ended = true;
    tasks.get(task).raise(Long.MAX_VALUE);
  }

  /** Those of the tasks that have not ended. */
  List<Channel> channels() {
    var channels = new ArrayList<Channel>();
    for (int number = 0; number < tasks.size(); number++) {
      Task task = tasks.get(number);
      for (Input<T> input : task.ended ? List.<Input<T>>of() : task.inputs.values()) {
        Multiplexer.Split split = input.split;
        channels.add(
            new Channel(
                number,
                input.name,
                shifted(split.watermarkMillis()),
                split.isIdle(),
                input.silence));
      }
    }
    return channels;
  }

  private void tickAt(long nowMillis) {
    if (hindsight != null) {
      raise(hindsight.after(records));
    } else if (interval == null || !interval.isZero() || perReader) {
      for (Task task : tasks) {
        task.follow(task.generators.tickAt(isSteady() ? 0 : nowMillis));
      }
    }
  }

  // Such generators hear few records, so their clock stands still lest they go idle.
  private boolean isSteady() {
    return !sums.equals(SharedSums.NONE);
  }

  private long shifted(long millis) {
    return millis == Long.MIN_VALUE || millis == Long.MAX_VALUE ? millis : millis + shiftMillis;
  }

  private record Shown<T>(T value, long timestampMillis) {}

  /** One generator of a task, and what it has seen. */
  private static final class Input<T> {
    final String name;
    final Multiplexer.Split split;
    final Silence silence = new Silence();
    boolean hasIdled;
    @Nullable Shown<T> latest;

    Input(String name, Multiplexer.Split split) {
      this.name = name;
      this.split = split;
    }
  }

  private final class Task {
    final OperatorGraph.Emitter emitter;
    final PartitionWatermarks<T> generators;
    final TimestampAssigner<T> timestamps;
    final Map<String, Input<T>> inputs = new LinkedHashMap<>();
    final Input<T> first;
    long sentMillis = Long.MIN_VALUE;
    boolean ended;

    Task(OperatorGraph.Emitter emitter, WatermarkStrategy<T> strategy, List<String> channels) {
      this.emitter = emitter;
      this.generators = new PartitionWatermarks<>(strategy, MAY_IDLE, channels, NoMetrics.GROUP);
      this.timestamps = strategy.createTimestampAssigner(() -> NoMetrics.GROUP);
      channels.forEach(name -> inputs.put(name, new Input<>(name, generators.splitOf(name))));
      this.first = inputs.values().iterator().next();
    }

    void show(T value, long timestampMillis, Input<T> input, Silence.Moment now) {
      input.silence.hear(timestampMillis, now);
      // A generator may read what the timestamp assigner of its own strategy noted.
      timestamps.extractTimestamp(value, timestampMillis);
      if (mayPause) {
        input.latest = new Shown<>(value, timestampMillis);
      }
      if (interval == null) {
        follow(generators.showAndEmit(value, timestampMillis, input.name));
      } else if (perReader) {
        // As in WatermarkAssignerOperator, which waits for no tick once it is an interval ahead.
        long millis = generators.showAndEmit(value, timestampMillis, input.name);
        follow(millis > sentMillis + interval.toMillis() ? millis : sentMillis);
      } else {
        follow(generators.show(value, timestampMillis, input.name));
      }
    }

    void repeat(String channel) {
      Input<T> input = inputs.get(channel);
      if (input != null && input.latest != null) {
        generators.show(input.latest.value(), input.latest.timestampMillis(), input.name);
      }
    }

    void follow(long watermarkMillis) {
      if (ended) {
        return;
      }
      sentMillis = watermarkMillis;
      raise(shifted(watermarkMillis));
      // SQL's assigner wakes at any record, and every other only when its watermark rises.
      if (perReader ? first.split.isIdle() : generators.isIdle()) {
        emitter.watermarks().markIdle();
      } else if (perReader) {
        emitter.watermarks().markActive();
      }
    }

    void raise(long watermarkMillis) {
      emitter.watermarks().emitWatermark(new Watermark(watermarkMillis));
    }
  }
}
