package io.slackwater.runner;

import static java.util.stream.Collectors.toMap;

import io.slackwater.finding.Headway;
import io.slackwater.limit.HeapGuard;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.message.RunFailedException;
import io.slackwater.multiplex.seam.NoMetrics;
import io.slackwater.runner.seam.CapturedJob;
import io.slackwater.runner.seam.EventTimers;
import io.slackwater.runner.seam.OperatorGraph;
import io.slackwater.runner.seam.TapeTimers;
import io.slackwater.runner.seam.Tracing;
import io.slackwater.tape.backlog.Course;
import io.slackwater.time.Instants;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.DoubleConsumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.jspecify.annotations.Nullable;

/** One run of a user's job: its sources' records in order of arrival, and then the tape's end. */
final class Run {
  private final Runner runner;
  private final Map<Integer, LagChange> changes;
  private final Map<Integer, Hindsight> hindsights;
  private final Runner.Sinks sinks;
  private final Tracing tracing;
  private final Map<Integer, SharedSums> sums;
  private final List<SourcePlayer<?>> players = new ArrayList<>();
  private final Map<Integer, Watermarking<?>> watermarkings = new LinkedHashMap<>();
  private final Map<Integer, LongArrayList> assigned = new HashMap<>();
  private final List<SinkReceiver> receivers = new ArrayList<>();
  private final long startMillis;
  private final TapeTimers timers;
  private final boolean hasArrivals;
  private final boolean notesTimes;
  private final InPlay inPlay = InPlay.here();
  private Silence.Moment now = Silence.Moment.START;
  private String place = "The tape's start";
  private @Nullable SourcePlayer<?> playing;
  private String inFlightChannel = "";
  private boolean ended;

  /** If set, it is told what the job holds, at even steps. */
  @Nullable LongConsumer scales;

  Run(
      Runner runner,
      Map<Integer, LagChange> changes,
      Map<Integer, Hindsight> hindsights,
      Runner.Sinks sinks,
      Tracing tracing,
      Map<Integer, SharedSums> sums) {
    this.sums = sums;
    this.tracing = tracing;
    this.runner = runner;
    this.changes = changes;
    this.hindsights = hindsights;
    this.sinks = sinks;
    this.startMillis = runner.startMillis();
    this.hasArrivals = runner.timed().allMatch(SourceRecords::hasArrivals);
    this.notesTimes = !hindsights.isEmpty() && !runner.knowsTruth() && !runner.isBacklog;
    this.timers = new TapeTimers(startMillis);
    inPlay.clock = timers::absoluteTimeMillis;
    inPlay.sinks = sinks;
  }

  /** Returns what each assigner downstream of the sources saw, if the run has hindsight. */
  Map<Integer, Hindsight> play(DoubleConsumer progress) {
    try (var unused = TemporaryClassLoaderContext.of(runner.job.loader())) {
      Map<Integer, Integer> readers =
          runner.sources.stream()
              .collect(toMap(each -> each.source.node(), each -> each.hands().size()));
      try (var graph = new OperatorGraph(runner.job, readers, timers, tracing)) {
        open(graph);
        long total = runner.sources.stream().mapToLong(SourceRecords::size).sum();
        long played = 0;
        while ((playing = earliest()) != null) {
          long before = played;
          played += step(playing, played);
          HeapGuard.ROWS.require(before, played);
          if (before / 4096 != played / 4096) {
            progress.accept((double) played / total);
          }
          if (scales != null && played > before && Course.isSampled(played, total)) {
            scales.accept(graph.stateSize());
          }
        }
        place = "The tape's end";
        if (sums.values().stream().anyMatch(SharedSums::isOpen)) {
          graph.prepareCheckpoint();
        } else {
          end(graph);
        }
      }
    } catch (BadInputException | RunFailedException notTheJobs) {
      throw notTheJobs;
    } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
      throw new BadInputException(
          "%s: the job fails here: %s."
              .formatted(
                  playing == null ? place : playing.records.rejections.at(playing.next().place()),
                  Printable.cause(e, 300)),
          e);
    } finally {
      players.forEach(SourcePlayer::close);
      inPlay.sinks = null;
      inPlay.sums = SharedSums.NONE;
    }
    return assigned.entrySet().stream()
        .collect(
            toMap(Map.Entry::getKey, entry -> new Hindsight(entry.getValue(), ZoneOffset.UTC)));
  }

  /** Plays the player's next entry, or skips some. Returns how many records that was. */
  private int step(SourcePlayer<?> player, long played) throws Exception {
    // With several sources, it may be another's turn after any record.
    int skipped = player.skip(players.size() == 1 ? Integer.MAX_VALUE : 1);
    if (skipped > 0) {
      return skipped;
    }
    players.forEach(SourcePlayer::endSpentReaders);
    advance(player.next().clockMillis());
    String channel = player.channel();
    if (!player.next().isRecord()) {
      player.keepActive();
      watermarkings.values().forEach(each -> each.keepActive(channel));
      return 0;
    }
    now =
        new Silence.Moment(played + 1, hasArrivals ? timers.absoluteTimeMillis() - startMillis : 0);
    inFlightChannel = channel;
    player.send(now);
    return 1;
  }

  private <T> SourcePlayer<T> playerOf(SourceRecords<T> records, OperatorGraph graph) {
    return new SourcePlayer<>(
        records,
        sums.getOrDefault(records.source.node(), SharedSums.NONE),
        watermarking(records.source, graph, records.hands(), records.setup),
        sinks,
        tracing);
  }

  private void open(OperatorGraph graph) throws Exception {
    runner.sources.forEach(records -> players.add(playerOf(records, graph)));
    runner.job.assigners().stream()
        .filter(assigner -> assigner.source() == null)
        .forEach(assigner -> replace(assigner, graph));
    for (CapturedJob.Output sink : runner.job.outputs()) {
      var receiver = new SinkReceiver(sink, graph);
      receivers.add(receiver);
      graph.replace(sink.node(), receiver);
    }
    graph.open();
    watermarkings.values().forEach(each -> each.start(timers));
    runner
        .job
        .checkpointInterval()
        .ifPresent(interval -> timers.every(interval, millis -> graph.prepareCheckpoint()));
  }

  @SuppressWarnings("unchecked") // The graph was checked when the job was built.
  private <T> void replace(CapturedJob.Assigner<T> assigner, OperatorGraph graph) {
    boolean inSource =
        changes.getOrDefault(assigner.node(), LagChange.NONE).inSource()
            && !runner.job.followsState(assigner.node());
    Watermarking<T> watermarking =
        watermarking(
            assigner,
            graph,
            inSource ? channelsAt(assigner, graph) : List.of(),
            SourceSetup.of(runner.job, assigner));
    TimestampAssigner<T> timestamps =
        runner.job.copy(assigner.strategy()).createTimestampAssigner(() -> NoMetrics.GROUP);
    var seen = new LongArrayList();
    boolean isStateless = !runner.job.followsState(assigner.node());
    if (!hindsights.isEmpty()) {
      assigned.put(assigner.node(), seen);
    }
    graph.replace(
        assigner.node(),
        new OperatorGraph.Receiver() {
          @Override
          public void accept(int task, Object value, long earlierMillis) {
            long millis = timestamps.extractTimestamp((T) value, earlierMillis);
            seen.add(millis);
            sinks.stamped(assigner, value, millis);
            if (notesTimes && isStateless && playing != null) {
              playing.records.eventTimes.note(playing.next().place(), millis);
            }
            watermarking.send(task, (T) value, millis, inFlightChannel, now);
          }

          @Override
          public void inputEnded(int task) {
            watermarking.end(task);
          }
        });
  }

  /** For each task of an assigner, the partitions whose records come to it. */
  private List<List<String>> channelsAt(CapturedJob.Assigner<?> assigner, OperatorGraph graph) {
    boolean isChained = runner.job.readerOf(assigner.node()).isPresent();
    return IntStream.range(0, graph.emittersOf(assigner.node()).size())
        .mapToObj(
            task ->
                players.stream()
                    .filter(
                        player ->
                            runner
                                .job
                                .upstreamOf(assigner.node())
                                .contains(player.records.source.node()))
                    .flatMap(
                        player ->
                            (isChained
                                    ? player.records.hands().get(task)
                                    : player.records.allPartitions())
                                .stream().map(player::channelOf))
                    .toList())
        .toList();
  }

  private <T> Watermarking<T> watermarking(
      CapturedJob.Assigner<T> step,
      OperatorGraph graph,
      List<List<String>> hands,
      SourceSetup given) {
    LagChange change = changes.getOrDefault(step.node(), LagChange.NONE);
    SourceSetup setup = change.inSource() ? given.inSource() : given;
    var watermarking =
        new Watermarking<>(
            runner.job,
            step,
            graph.emittersOf(step.node()),
            hands,
            runner.isBacklog ? setup.catchingUp() : hasArrivals ? setup : setup.withoutTicks(),
            change,
            hindsights.get(step.node()),
            tracing,
            () ->
                hasArrivals
                    ? timers.absoluteTimeMillis() + runner.zoneOffsetMillis
                    : Long.MAX_VALUE);
    watermarking.mayPause = runner.isBacklog;
    watermarkings.put(step.node(), watermarking);
    return watermarking;
  }

  /** Of records that arrived together, the first source's go first. */
  private @Nullable SourcePlayer<?> earliest() {
    SourcePlayer<?> earliest = null;
    for (SourcePlayer<?> player : players) {
      if (player.hasNext()
          && (earliest == null || player.next().clockMillis() < earliest.next().clockMillis())) {
        earliest = player;
      }
    }
    return earliest;
  }

  private void advance(long millis) throws Exception {
    if (millis > timers.absoluteTimeMillis()) {
      timers.advanceTo(millis);
      for (Watermarking<?> each : watermarkings.values()) {
        each.clockMoved(millis);
      }
    }
  }

  // In two steps, so that timers which set further timers get equally far in every run.
  private void end(OperatorGraph graph) throws Exception {
    ended = true;
    graph.eventTimers().tapeEnded();
    Collection<Watermarking<?>> all = watermarkings.values();
    var holdups = new Holdups(runner.job, all, runner.sources, now);
    Map<Integer, Long> sent =
        runner.job.outputs().stream()
            .flatMap(sink -> runner.job.upstreamOf(sink.node()).stream())
            .distinct()
            .collect(toMap(node -> node, graph::sentBy));
    long newestMillis = all.stream().mapToLong(Watermarking::newestMillis).max().orElseThrow();
    // A partial sum that one reader still holds would come late once the others are raised.
    graph.prepareCheckpoint();
    // An assigner after a step that holds records back has yet to be given them.
    all.stream()
        .filter(each -> !runner.job.followsState(each.step.node()))
        .forEach(each -> each.raise(newestMillis));
    all.forEach(each -> each.raise(Long.MAX_VALUE));
    graph.finish();
    if (all.stream().anyMatch(Watermarking::metAnIdleJump)) {
      runner.metAnIdleJump = true;
    }
    runner.waiting.addAll(graph.eventTimers().everFired());
    var waiting = new TreeMap<Integer, Headway>();
    graph
        .eventTimers()
        .waiting()
        .forEach(
            (node, neededMillis) -> {
              long done = sent.getOrDefault(node, 0L);
              if (graph.sentBy(node) > done) {
                waiting.put(
                    node,
                    new Headway(
                        done,
                        graph.sentBy(node) - done,
                        graph.eventTimers().fired().contains(node),
                        holdups.at(node, neededMillis)));
              }
            });
    receivers.forEach(receiver -> receiver.end(waiting));
  }

  private final class SinkReceiver implements OperatorGraph.Receiver {
    private final CapturedJob.Output sink;
    private final OperatorGraph graph;
    private final EventTimers eventTimers;
    private long done;
    private long pending;
    private boolean closedAWindow;

    SinkReceiver(CapturedJob.Output sink, OperatorGraph graph) {
      this.sink = sink;
      this.graph = graph;
      this.eventTimers = graph.eventTimers();
    }

    @Override
    public void accept(int task, Object value, long timestampMillis) {
      long nowMillis = timers.absoluteTimeMillis();
      long firingMillis = eventTimers.firingMillis();
      boolean released = !ended && firingMillis != Instants.NONE;
      // A window's timer is set for its last millisecond.
      long dueMillis = firingMillis + 1 - runner.zoneOffsetMillis;
      closedAWindow |= released;
      done += ended ? 0 : 1;
      pending += ended ? 1 : 0;
      sinks.accept(
          sink,
          new Runner.EmittedRow(
              value,
              timestampMillis,
              new Runner.Occasion(now.records(), nowMillis, firingMillis),
              hasArrivals && released && dueMillis >= startMillis ? nowMillis - dueMillis : null,
              ended,
              graph.firing(),
              tracing.isTruth() ? tracing.lineage() : List.of()));
    }

    void end(Map<Integer, Headway> waiting) {
      Set<Integer> upstream = runner.job.upstreamOf(sink.node());
      sinks.ended(
          sink,
          new Headway(done, pending, closedAWindow, List.of())
              .behind(
                  waiting.keySet().stream().filter(upstream::contains).map(waiting::get).toList(),
                  !Collections.disjoint(upstream, eventTimers.fired())));
    }
  }
}
