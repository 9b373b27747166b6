package io.slackwater.engine.job;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.slackwater.engine.job.seam.CapturedJob;
import io.slackwater.engine.job.seam.OperatorGraph;
import io.slackwater.engine.job.seam.TapeTimers;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.message.RunFailedException;
import io.slackwater.policy.Partitioning;
import io.slackwater.replay.HeapGuard;
import io.slackwater.seam.NoMetrics;
import io.slackwater.time.Instants;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.jspecify.annotations.Nullable;

/** One run of a user's job: its sources' records in order of arrival, and then the tape's end. */
final class JobRun {
  private static final List<String> ONE_PARTITION = List.of("");

  private final JobRunner runner;
  private final Map<Integer, Long> shifts;
  private final Map<Integer, Hindsight> hindsights;
  private final JobRunner.Sinks sinks;
  private final List<SourcePlayer<?>> players = new ArrayList<>();
  private final List<Watermarking<?>> watermarkings = new ArrayList<>();
  private final Map<Integer, LongArrayList> assigned = new HashMap<>();
  private String place = "The tape's start";
  private boolean ended;

  JobRun(
      JobRunner runner,
      Map<Integer, Long> shifts,
      Map<Integer, Hindsight> hindsights,
      JobRunner.Sinks sinks) {
    this.runner = runner;
    this.shifts = shifts;
    this.hindsights = hindsights;
    this.sinks = sinks;
  }

  /** Returns what each assigner downstream of the sources saw, if the run has hindsight. */
  Map<Integer, Hindsight> play(DoubleConsumer progress) {
    SourcePlayer<?> playing = null;
    try (var unused = TemporaryClassLoaderContext.of(runner.job.loader())) {
      runner.sources.forEach(records -> players.add(new SourcePlayer<>(records)));
      long startMillis = startMillis();
      var timers = new TapeTimers(startMillis);
      try (var graph = new OperatorGraph(runner.job, timers)) {
        open(graph, timers, startMillis);
        long total = runner.sources.stream().mapToLong(SourceRecords::size).sum();
        for (long played = 0; (playing = earliest()) != null; played++) {
          advance(timers, playing.clockMillis());
          playing.send();
          HeapGuard.ROWS.require(played, played + 1);
          if (played % 4096 == 0) {
            progress.accept((double) played / total);
          }
        }
        place = "The tape's end";
        end(graph);
      }
    } catch (BadInputException | RunFailedException notTheJobs) {
      throw notTheJobs;
    } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
      throw new BadInputException(
          "%s: the job fails here: %s."
              .formatted(playing == null ? place : playing.place(), Printable.cause(e, 300)),
          e);
    } finally {
      players.forEach(player -> player.cursor.close());
    }
    return assigned.entrySet().stream()
        .collect(toMap(Map.Entry::getKey, entry -> new Hindsight(entry.getValue())));
  }

  private long startMillis() {
    return runner.sources.stream()
        .mapToLong(SourceRecords::startMillis)
        .filter(millis -> millis != Instants.NONE)
        .min()
        .orElse(0);
  }

  private void open(OperatorGraph graph, TapeTimers timers, long startMillis) throws Exception {
    players.forEach(player -> player.connect(graph));
    runner.job.assigners().stream()
        .filter(assigner -> assigner.source() == null)
        .forEach(assigner -> replace(assigner, graph));
    boolean hasArrivals =
        runner.sources.stream()
            .allMatch(each -> each.hasArrivals() || each.startMillis() == Instants.NONE);
    for (CapturedJob.Output sink : runner.job.outputs()) {
      graph.replace(
          sink.node(),
          (value, timestampMillis) -> {
            long nowMillis = timers.absoluteTimeMillis();
            // A window's timer is set for its last millisecond.
            long dueMillis = graph.firingMillis() + 1 - runner.zoneOffsetMillis;
            boolean waited =
                hasArrivals
                    && !ended
                    && graph.firingMillis() != Instants.NONE
                    && dueMillis >= startMillis;
            sinks.accept(
                sink,
                new JobRunner.EmittedRow(
                    value,
                    timestampMillis,
                    nowMillis,
                    waited ? nowMillis - dueMillis : null,
                    ended));
          });
    }
    graph.open();
    tickAt(startMillis);
    long intervalMillis = runner.partitioning.interval().toMillis();
    if (intervalMillis > 0) {
      timers.every(intervalMillis, () -> tickAt(timers.absoluteTimeMillis()));
    }
  }

  @SuppressWarnings("unchecked") // The graph was checked when the job was built.
  private <T> void replace(CapturedJob.Assigner<T> assigner, OperatorGraph graph) {
    Partitioning whole = Partitioning.DEFAULT.withInterval(runner.partitioning.interval());
    Watermarking<T> watermarking = watermarking(assigner, graph, whole, ONE_PARTITION);
    TimestampAssigner<T> timestamps =
        runner.job.copy(assigner.strategy()).createTimestampAssigner(() -> NoMetrics.GROUP);
    var seen = new LongArrayList();
    if (!hindsights.isEmpty()) {
      assigned.put(assigner.node(), seen);
    }
    graph.replace(
        assigner.node(),
        (value, earlierMillis) -> {
          long millis = timestamps.extractTimestamp((T) value, earlierMillis);
          seen.add(millis);
          watermarking.send((T) value, millis, "");
        });
  }

  private <T> Watermarking<T> watermarking(
      CapturedJob.Assigner<T> step,
      OperatorGraph graph,
      Partitioning how,
      List<String> partitions) {
    var watermarking =
        new Watermarking<>(
            graph.emitterOf(step.node()),
            runner.job.copy(step.strategy()),
            how,
            partitions,
            shifts.getOrDefault(step.node(), 0L),
            hindsights.get(step.node()));
    watermarkings.add(watermarking);
    return watermarking;
  }

  /** Of records that arrived together, the first source's go first. */
  private @Nullable SourcePlayer<?> earliest() {
    SourcePlayer<?> earliest = null;
    for (SourcePlayer<?> player : players) {
      if (player.next != null
          && (earliest == null || player.clockMillis() < earliest.clockMillis())) {
        earliest = player;
      }
    }
    return earliest;
  }

  private void advance(TapeTimers timers, long millis) throws Exception {
    if (millis > timers.absoluteTimeMillis()) {
      timers.advanceTo(millis);
      if (runner.partitioning.interval().isZero()) {
        tickAt(millis);
      }
    }
  }

  private void tickAt(long millis) {
    for (Watermarking<?> each : watermarkings) {
      each.tickAt(millis);
    }
  }

  // In two steps, so that timers which set further timers get equally far in every run.
  private void end(OperatorGraph graph) throws Exception {
    ended = true;
    if (watermarkings.stream().anyMatch(Watermarking::metAnIdleJump)) {
      runner.metAnIdleJump = true;
    }
    long newestMillis =
        watermarkings.stream().mapToLong(Watermarking::newestMillis).max().orElseThrow();
    watermarkings.forEach(each -> each.raise(newestMillis));
    watermarkings.forEach(each -> each.raise(Long.MAX_VALUE));
    graph.finish();
  }

  private final class SourcePlayer<T> {
    private final SourceRecords<T> records;
    private final SourceRecords<T>.Cursor cursor;
    private SourceRecords.@Nullable Entry<T> next;
    private @Nullable Watermarking<T> watermarking;

    SourcePlayer(SourceRecords<T> records) {
      this.records = records;
      this.cursor = records.read();
      this.next = cursor.next();
    }

    void connect(OperatorGraph graph) {
      watermarking = watermarking(records.source, graph, runner.partitioning, records.partitions);
    }

    long clockMillis() {
      return requireNonNull(next).clockMillis();
    }

    String place() {
      return records.rejections.at(requireNonNull(next).place());
    }

    void send() {
      SourceRecords.Entry<T> entry = requireNonNull(next);
      try {
        requireNonNull(watermarking)
            .send(entry.value(), entry.timestampMillis(), entry.partition());
      } catch (RuntimeException e) {
        if (entry.timestampMillis() != Instants.NONE || records.newestMillis() == Instants.NONE) {
          throw e;
        }
        records.rejections.add(entry.place(), "it has no event time, and the job fails on it", e);
      }
      next = cursor.next();
    }
  }
}
