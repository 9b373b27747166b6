package io.slackwater.runner;

import static java.util.Objects.requireNonNull;

import io.slackwater.finding.Headway;
import io.slackwater.message.BadInputException;
import io.slackwater.rows.Contribution;
import io.slackwater.rows.TapeRecord;
import io.slackwater.runner.seam.CapturedJob;
import io.slackwater.runner.seam.KeyWindow;
import io.slackwater.runner.seam.TimeRule;
import io.slackwater.runner.seam.Tracing;
import io.slackwater.time.Instants;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleConsumer;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Replays a user's job on its sources' records. Several threads may each have a run going. */
public final class Runner {
  final CapturedJob job;
  final List<SourceRecords<?>> sources;

  final long zoneOffsetMillis;
  final Set<Integer> summable;
  private final TimeRule.Finder rules;
  boolean isBacklog;
  volatile boolean metAnIdleJump;
  final Set<Integer> waiting = ConcurrentHashMap.newKeySet();
  private final Map<Integer, Hindsight> hindsights = new ConcurrentHashMap<>();

  /** Takes the rows of one run, in the order in which the job published them. */
  public interface Sinks {
    void accept(CapturedJob.Output sink, EmittedRow row);

    /** Called once for each sink, after its last row. */
    void ended(CapturedJob.Output sink, Headway headway);

    /** Hears of each lookup in a table, and of its key if that found no row. */
    default void lookedUp(String table, @Nullable Object missingKey) {}

    /** Hears of each record as a source or an assigner sends it on. */
    default void stamped(
        CapturedJob.Assigner<?> step, @Nullable Object value, long timestampMillis) {}
  }

  /**
   * What set a row off. Rows that were published together have one occasion.
   *
   * @param records how many the job had been given
   * @param clockMillis the arrival clock
   * @param timerMillis the event-time timer that was firing; {@link Instants#NONE} if none was
   */
  public record Occasion(long records, long clockMillis, long timerMillis) {}

  /**
   * A row that reached a sink.
   *
   * @param timestampMillis {@link Instants#NONE} if it has none
   * @param waitMillis from the event time that it waited for, such as its window's end, to then
   * @param pending whether only the tape's end released it
   * @param firing the DataStream window that it comes from, if any
   * @param lineage empty unless the run is of the truth, and follows some records
   */
  public record EmittedRow(
      Object value,
      long timestampMillis,
      Occasion occasion,
      @Nullable Long waitMillis,
      boolean pending,
      @Nullable KeyWindow firing,
      List<Contribution> lineage) {}

  /** How many records a step stamped, and the range of their times. */
  public record Stamps(long count, @Nullable Instant oldest, @Nullable Instant newest) {}

  /** For a job of the DataStream API. */
  public Runner(CapturedJob job, List<SourceRecords<?>> sources) {
    this(job, sources, 0, operator -> Optional.empty(), Set.of());
  }

  /**
   * Event times are {@code zoneOffsetMillis} ahead of UTC. {@code rules} knows operators beyond the
   * DataStream API's. {@code summable} are the sources that can have {@link SharedSums}.
   */
  public Runner(
      CapturedJob job,
      List<SourceRecords<?>> sources,
      long zoneOffsetMillis,
      TimeRule.Finder rules,
      Set<Integer> summable) {
    this.summable = summable;
    this.zoneOffsetMillis = zoneOffsetMillis;
    this.job = job;
    this.sources = sources;
    this.rules = rules;
  }

  /** The same job on the same records, as a backlog. */
  Runner on(List<SourceRecords<?>> reordered) {
    var other = new Runner(job, reordered, zoneOffsetMillis, rules, Set.of());
    other.isBacklog = true;
    return other;
  }

  /** The sources that have any time, of arrival or of their own. */
  Stream<SourceRecords<?>> timed() {
    return sources.stream().filter(each -> each.startMillis() != Instants.NONE);
  }

  long startMillis() {
    return timed().mapToLong(SourceRecords::startMillis).min().orElse(0);
  }

  long endMillis() {
    return timed().mapToLong(SourceRecords::endMillis).max().orElse(0);
  }

  Tracing tracing(boolean isTruth, Set<TapeRecord> followed) {
    return new Tracing(rules, isTruth, followed);
  }

  boolean knowsTruth() {
    return !hindsights.isEmpty();
  }

  /** Of one table, by line and in UTC. The truth has to have been run. */
  public LongUnaryOperator eventTimesOf(String table) {
    EventTimes times =
        sources.stream()
            .filter(each -> each.name.equals(table))
            .findFirst()
            .orElseThrow()
            .eventTimes;
    return line -> {
      long millis = times.of(line);
      return millis == Instants.NONE ? millis : millis - zoneOffsetMillis;
    };
  }

  /** Whether, in any run, a record came behind a watermark that rose as all partitions idled. */
  public boolean metAnIdleJump() {
    return metAnIdleJump;
  }

  /** The steps in which, in any run, an event-time timer fired. */
  public Set<Integer> waiting() {
    return Set.copyOf(waiting);
  }

  /** Those of a source or an assigner in the truth, which has to have been run. */
  public Stamps stampsOf(int node) {
    Hindsight seen = requireNonNull(hindsights.get(node));
    return new Stamps(
        seen.size(), Instants.orNull(seen.oldestMillis()), Instants.orNull(seen.newestMillis()));
  }

  /**
   * Runs the job with nothing late. What an assigner downstream of the sources will see is known
   * only from a run, so a job that has one is run until that stays the same.
   */
  public <S extends Sinks> S truth(Supplier<S> fresh, DoubleConsumer progress) {
    return trace(Set.of(), fresh, Map.of(), progress).sinks();
  }

  /** A run of the truth that has followed some records to its rows. */
  record Trace<S>(Set<TapeRecord> followed, S sinks, Tracing tracing) {}

  /** As {@link #truth}, and follows these records. */
  <S extends Sinks> Trace<S> trace(
      Set<TapeRecord> followed,
      Supplier<S> fresh,
      Map<Integer, SharedSums> sums,
      DoubleConsumer progress) {
    var known = new HashMap<>(hindsights);
    sources.forEach(each -> known.put(each.source.node(), each.hindsight()));
    for (int runs = 0; runs <= job.assigners().size(); runs++) {
      var trace = new Trace<>(followed, fresh.get(), tracing(true, followed));
      Map<Integer, Hindsight> seen =
          new Run(this, Map.of(), known, trace.sinks(), trace.tracing(), sums).play(progress);
      if (seen.entrySet().stream().allMatch(it -> it.getValue().isSameAs(known.get(it.getKey())))) {
        hindsights.putAll(known);
        return trace;
      }
      known.putAll(seen);
    }
    throw new BadInputException(
        "The job's timestamps differ from run to run. Do they come from the wall clock?");
  }
}
