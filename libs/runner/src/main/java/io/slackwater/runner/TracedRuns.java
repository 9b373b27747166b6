package io.slackwater.runner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.slackwater.rows.Exposure;
import io.slackwater.rows.Lateness;
import io.slackwater.rows.OutputRows;
import io.slackwater.rows.RowRun;
import io.slackwater.rows.TapeRecord;
import io.slackwater.rows.Trial;
import io.slackwater.runner.seam.Tracing;
import io.slackwater.tape.backlog.CatchUp;
import io.slackwater.tape.backlog.Course;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job with its own watermarks, and traces the records that come late to the true rows that
 * lack them.
 *
 * <p>A trace is a run of the truth. It also serves later runs that lose no other records, so start
 * with the least lag.
 */
public final class TracedRuns<S extends Runner.Sinks> implements AutoCloseable {
  private final Runner runner;
  private final Supplier<S> fresh;
  private final DoubleConsumer progress;
  private final Map<Reading, Behind<S>> backlogs = new HashMap<>();
  private final Map<Map<Integer, LagChange>, FutureTask<Played<S>>> expected =
      new ConcurrentHashMap<>();
  private final Workers spare = new Workers(Workers.CORES - 1);
  private final Workers all = new Workers(Workers.CORES);
  private volatile boolean losesPunctual;
  private Summing summing = Summing.NONE;
  private Runner.@Nullable Trace<S> last;

  /**
   * What one run gave.
   *
   * @param traced the truth's rows with their lineage; null if no record needed that
   */
  public record Result<S>(
      S published,
      @Nullable S traced,
      Lateness lateness,
      List<Long> state,
      @Nullable Course course) {
    public RowRun as(Function<S, List<OutputRows>> rows) {
      return new RowRun(
          rows.apply(published),
          traced == null ? null : rows.apply(traced),
          lateness,
          state,
          course);
    }
  }

  private record Played<S>(S sinks, Tracing tracing, List<Long> state) {}

  /** What the order of a backlog depends on: alignment needs the watermarks to be in the source. */
  private record Reading(CatchUp catchUp, Set<Integer> moved) {}

  /**
   * A backlog has a truth of its own, since a job's rows may depend on the order even with nothing
   * late.
   */
  private record Behind<S extends Runner.Sinks>(TracedRuns<S> runs, S truth, Course course) {}

  /** The runner's truth, or this one's, has to come before any run. */
  public TracedRuns(Runner runner, Supplier<S> fresh, DoubleConsumer progress) {
    this.runner = runner;
    this.fresh = fresh;
    this.progress = progress;
  }

  /**
   * The truth. Of the runs that are to be asked for, the first is made before it, so that the truth
   * is also its trace. The others are made meanwhile, on the cores that are spare.
   */
  public S truth(List<Map<Integer, LagChange>> toCome) {
    if (toCome.isEmpty()) {
      return following(Set.of(), Map.of()).sinks();
    }
    Map<Integer, LagChange> strictest = toCome.get(0);
    summing = Summing.of(runner, strictest, fresh, spare, this::tell);
    start(strictest, task -> {});
    toCome.forEach(changes -> start(changes, spare::start));
    Set<TapeRecord> late =
        Workers.resultOf(requireNonNull(expected.get(strictest))).tracing().toFollow();
    return following(late, sumsFor(strictest)).sinks();
  }

  /** Starts runs that are likely to be asked for, on all cores. */
  public void expect(List<Map<Integer, LagChange>> toCome) {
    toCome.forEach(changes -> start(changes, all::start));
  }

  private void start(Map<Integer, LagChange> changes, Consumer<FutureTask<?>> workers) {
    var task = new FutureTask<>(() -> play(changes, Set.of(), false));
    if (expected.putIfAbsent(changes, task) == null) {
      workers.accept(task);
    }
  }

  /**
   * One run.
   *
   * @param changes by the node of a source or an assigner
   * @param lagsMillis those that the tables then have
   */
  public Result<S> run(Map<Integer, LagChange> changes, Map<String, Long> lagsMillis, Trial trial) {
    CatchUp catchUp = trial.catchUp();
    if (catchUp == null) {
      FutureTask<Played<S>> early =
          trial.followed() == null && !trial.weighsState() ? expected.remove(changes) : null;
      return traced(
          early != null
              ? Workers.resultOf(early)
              : play(
                  changes,
                  trial.followed() == null ? Set.of() : Set.of(trial.followed()),
                  trial.weighsState()),
          lagsMillis);
    }
    Behind<S> behind =
        behind(
            new Reading(
                catchUp,
                changes.entrySet().stream()
                    .filter(it -> catchUp.maxDrift() != null && it.getValue().inSource())
                    .map(Map.Entry::getKey)
                    .collect(toSet())));
    // A backlog may lose most of a tape, so a run that is only after its cost names no record.
    Result<S> run =
        behind
            .runs()
            .traced(
                behind
                    .runs()
                    .play(changes, trial.weighsState() ? null : Set.of(), trial.weighsState()),
                lagsMillis);
    return new Result<>(
        run.published(),
        Objects.requireNonNullElse(run.traced(), behind.truth()),
        run.lateness(),
        run.state(),
        behind.course());
  }

  public List<Exposure> exposures(CatchUp catchUp) {
    return new JobBacklog(runner, catchUp).exposures();
  }

  /** Lets go of the backlogs. The live records belong to whoever made the runner. */
  @Override
  public void close() {
    spare.close();
    all.close();
    backlogs.values().stream()
        .flatMap(it -> it.runs().runner.sources.stream())
        .filter(it -> !runner.sources.contains(it))
        .forEach(SourceRecords::close);
  }

  /** {@code followed} is null if not even the late records are to be noted. */
  private Played<S> play(
      Map<Integer, LagChange> changes, @Nullable Set<TapeRecord> followed, boolean weighsState) {
    Tracing tracing = runner.tracing(false, Objects.requireNonNullElse(followed, Set.of()));
    var played =
        new Played<>(
            fresh.get(),
            followed == null
                ? tracing.blind()
                : followed.isEmpty() && !losesPunctual ? tracing.trustingPunctual() : tracing,
            new ArrayList<Long>());
    Map<Integer, SharedSums> sums =
        followed != null && followed.isEmpty() && !weighsState ? sumsFor(changes) : Map.of();
    var run = new Run(runner, changes, Map.of(), played.sinks(), tracing, sums);
    run.scales = weighsState ? played.state()::add : null;
    run.play(this::tell);
    if (!tracing.hasMissedSome()) {
      return played;
    }
    losesPunctual = true;
    return play(changes, followed, weighsState);
  }

  private Map<Integer, SharedSums> sumsFor(Map<Integer, LagChange> changes) {
    return losesPunctual ? Map.of() : summing.sumsFor(changes);
  }

  private void tell(double share) {
    spare.requireOpen();
    progress.accept(share);
  }

  private Result<S> traced(Played<S> run, Map<String, Long> lagsMillis) {
    Set<TapeRecord> wanted = run.tracing().toFollow();
    Runner.Trace<S> trace = wanted.isEmpty() ? null : following(wanted, Map.of());
    return new Result<>(
        run.sinks(),
        trace == null ? null : trace.sinks(),
        new Lateness(
            trace == null ? List.of() : run.tracing().meetings(trace.tracing()),
            run.tracing().unknowns(),
            lagsMillis),
        run.state(),
        null);
  }

  private synchronized Behind<S> behind(Reading reading) {
    return backlogs.computeIfAbsent(
        reading,
        first -> {
          JobBacklog.Reordered found =
              new JobBacklog(runner, reading.catchUp()).reordered(reading.moved());
          return new Behind<>(
              new TracedRuns<>(found.runner(), fresh, progress),
              found.runner().truth(fresh, progress),
              found.course());
        });
  }

  /** None of the wanted records may be in the sums. */
  private synchronized Runner.Trace<S> following(
      Set<TapeRecord> wanted, Map<Integer, SharedSums> sums) {
    if (last == null || !last.followed().containsAll(wanted)) {
      var both = new HashSet<>(wanted);
      both.addAll(last == null ? Set.of() : last.followed());
      last = runner.trace(both, fresh, sums, progress);
    }
    return last;
  }
}
