package io.slackwater.testkit.internal;

import static java.util.Objects.requireNonNull;

import io.slackwater.finding.Headway;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.rows.LagSearch;
import io.slackwater.rows.Trial;
import io.slackwater.runner.LagChange;
import io.slackwater.runner.Runner;
import io.slackwater.runner.SourceRecords;
import io.slackwater.runner.StepNames;
import io.slackwater.runner.StrategyLags;
import io.slackwater.runner.TracedRuns;
import io.slackwater.runner.seam.CapturedJob;
import io.slackwater.runner.seam.FlinkRelease;
import io.slackwater.runner.seam.JobCapture;
import io.slackwater.tape.backlog.CatchUp;
import io.slackwater.testkit.JobOutput;
import io.slackwater.testkit.JobReplay;
import io.slackwater.testkit.TestTape;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is behind a {@link JobReplay}. */
public final class KitReplay implements JobReplay {
  private final CapturedJob job;
  private final Map<Integer, KitTape> tapes;
  private final @Nullable Duration lag;
  private final Map<Integer, Duration> ownLags;
  private final @Nullable CatchUp catchUp;

  public KitReplay(Definition definition) {
    this(captured(definition), Map.of(), null, Map.of(), null);
  }

  private KitReplay(
      CapturedJob job,
      Map<Integer, KitTape> tapes,
      @Nullable Duration lag,
      Map<Integer, Duration> ownLags,
      @Nullable CatchUp catchUp) {
    this.catchUp = catchUp;
    this.lag = lag;
    this.ownLags = ownLags;
    this.job = job;
    this.tapes = tapes;
  }

  @Override
  public JobReplay withTape(String source, TestTape tape) {
    var more = new HashMap<>(tapes);
    more.put(asMistake(() -> sources().one(source)).node(), (KitTape) tape);
    return new KitReplay(job, more, lag, ownLags, catchUp);
  }

  @Override
  public JobReplay withLag(Duration lag) {
    return new KitReplay(job, tapes, checked(lag), ownLags, catchUp);
  }

  @Override
  public JobReplay withLag(String source, Duration own) {
    var more = new HashMap<>(ownLags);
    more.put(asMistake(() -> sources().one(source)).node(), checked(own));
    return new KitReplay(job, tapes, lag, more, catchUp);
  }

  @Override
  public JobReplay catchingUp(int rate) {
    if (rate < 1) {
      throw new IllegalArgumentException(
          "A reader has to handle at least one record a second, and not " + rate + ".");
    }
    return new KitReplay(job, tapes, lag, ownLags, new CatchUp(rate, null, null));
  }

  private static Duration checked(Duration lag) {
    if (lag.isNegative()) {
      throw new IllegalArgumentException("A lag cannot be negative, as " + lag + " is.");
    }
    return lag;
  }

  @Override
  public <T> JobOutput<T> output(Class<T> type) {
    return asMistake(() -> outputOf(job.outputs(), type));
  }

  @Override
  public <T> JobOutput<T> output(String sink, Class<T> type) {
    return asMistake(() -> outputOf(sinks().named(sink), type));
  }

  private static CapturedJob captured(Definition definition) {
    return asMistake(
        () -> {
          FlinkRelease.requireKnown();
          return JobCapture.of(Thread.currentThread().getContextClassLoader(), definition::addTo);
        });
  }

  /** A user's code can name none of the private exceptions. */
  static <T> T asMistake(Supplier<T> work) {
    try {
      return work.get();
    } catch (BadInputException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private StepNames<CapturedJob.Assigner<?>> sources() {
    return new StepNames<>("source", job.sources());
  }

  private StepNames<CapturedJob.Output> sinks() {
    return new StepNames<>("sink", job.outputs());
  }

  private <T> JobOutput<T> outputOf(List<CapturedJob.Output> sinks, Class<T> type) {
    List<CapturedJob.Output> fitting =
        sinks.stream().filter(sink -> type.isAssignableFrom(sink.type().getTypeClass())).toList();
    if (fitting.size() != 1) {
      throw new IllegalArgumentException(
          "Expected one sink that takes %s, and found %d. Name one of %s."
              .formatted(type.getSimpleName(), fitting.size(), sinks().listed()));
    }
    CapturedJob.Output sink = fitting.get(0);
    try (var runs = new Runs<>(sink, type)) {
      KitOutput.Run<T> run = runs.under(lag);
      return new KitOutput<>(run, job.serializer(sink.type()), null, () -> new Runs<>(sink, type));
    }
  }

  /** The job with its tapes decoded and its truth known, ready for runs under any lag. */
  final class Runs<T> implements AutoCloseable {
    private final CapturedJob.Output sink;
    private final Class<T> type;
    private final List<SourceRecords<?>> sources = new ArrayList<>();
    private final Runner runner = new Runner(job, sources);
    private final TracedRuns<Rows<T>> traced =
        new TracedRuns<>(runner, () -> rows(null), share -> {});
    private final Rows<T> truth;

    Runs(CapturedJob.Output sink, Class<T> type) {
      this.sink = sink;
      this.type = type;
      try {
        job.sources().forEach(source -> sources.add(tapeOf(source).decode(job, source)));
        if (sources.size() > 1 && !sources.stream().allMatch(SourceRecords::hasArrivals)) {
          throw new IllegalArgumentException(
              "Several tapes interleave by arrival time, which one of these lacks. Name its field with the setting arrival-time.");
        }
        this.truth = runner.truth(() -> rows(new StrategyLags(job)), share -> {});
      } catch (RuntimeException e) {
        close();
        throw e;
      }
    }

    /** {@code common} is for the sources that have no lag of their own; null for the job's. */
    KitOutput.Run<T> under(@Nullable Duration common) {
      StrategyLags lags = requireNonNull(truth.lags);
      var changes = new HashMap<Integer, LagChange>();
      var lagsMillis = new HashMap<String, Long>();
      for (CapturedJob.Assigner<?> source : job.sources()) {
        List<CapturedJob.Assigner<?>> steps = lags.of(source, runner.waiting());
        Optional<Duration> its = Optional.ofNullable(ownLags.getOrDefault(source.node(), common));
        its.ifPresent(given -> changes.putAll(lags.changes(steps, Trial.Change.ofLag(given))));
        its.map(Duration::toMillis)
            .or(() -> Optional.ofNullable(lags.lagMillis(steps)))
            .ifPresent(millis -> lagsMillis.put(sources().nameOf(source), millis));
      }
      TracedRuns.Result<Rows<T>> run =
          traced.run(changes, lagsMillis, new Trial(null, Map.of(), null, catchUp, false));
      return new KitOutput.Run<>(
          List.copyOf(run.published().published),
          List.copyOf(Objects.requireNonNullElse(run.traced(), truth).published),
          run.published().headway,
          run.lateness());
    }

    long enoughMillis() {
      return LagSearch.enoughMillis(
          job.assigners().stream()
              .map(step -> runner.stampsOf(step.node()))
              .flatMap(it -> Stream.of(it.oldest(), it.newest())));
    }

    @Override
    public void close() {
      traced.close();
      sources.forEach(SourceRecords::close);
    }

    private Rows<T> rows(@Nullable StrategyLags lags) {
      return new Rows<>(sink, type, catchUp != null || sources.get(0).hasArrivals(), lags);
    }
  }

  private KitTape tapeOf(CapturedJob.Assigner<?> source) {
    KitTape tape = tapes.get(source.node());
    if (tape == null) {
      throw new IllegalArgumentException(
          "The source %s has no tape. Add withTape(%s, tape)."
              .formatted(
                  Printable.quoted(source.name()), Printable.quoted(sources().nameOf(source))));
    }
    return tape;
  }

  private static final class Rows<T> implements Runner.Sinks {
    private final CapturedJob.Output sink;
    private final Class<T> type;
    private final boolean hasArrivals;
    private final List<KitRow<T>> published = new ArrayList<>();
    private final @Nullable StrategyLags lags;
    private Headway headway = Headway.NONE;

    Rows(CapturedJob.Output sink, Class<T> type, boolean hasArrivals, @Nullable StrategyLags lags) {
      this.lags = lags;
      this.sink = sink;
      this.type = type;
      this.hasArrivals = hasArrivals;
    }

    @Override
    public void accept(CapturedJob.Output reached, Runner.EmittedRow row) {
      if (reached.node() == sink.node()) {
        published.add(new KitRow<>(type.cast(row.value()), row, hasArrivals));
      }
    }

    @Override
    public void stamped(
        CapturedJob.Assigner<?> step, @Nullable Object value, long timestampMillis) {
      if (lags != null) {
        lags.show(step, value, timestampMillis);
      }
    }

    @Override
    public void ended(CapturedJob.Output reached, Headway its) {
      headway = reached.node() == sink.node() ? its : headway;
    }
  }
}
