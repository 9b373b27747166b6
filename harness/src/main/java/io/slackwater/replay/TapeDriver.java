package io.slackwater.replay;

import static java.util.Objects.requireNonNull;

import io.slackwater.decode.EventDetail;
import io.slackwater.decode.FieldMapping;
import io.slackwater.event.Event;
import io.slackwater.event.Filtered;
import io.slackwater.freshness.FreshnessRule;
import io.slackwater.limit.HeapGuard;
import io.slackwater.message.Futures;
import io.slackwater.tape.Layout;
import io.slackwater.tape.Provenance;
import io.slackwater.tape.Reading;
import io.slackwater.tape.Tape;
import io.slackwater.time.Instants;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/**
 * Plays a tape for a command. Each pass feeds every observer that is waiting by then, so work that
 * depends on no other shares a pass. The first pass also sums up the tape.
 */
public final class TapeDriver {
  private static final int SPINS = 2_000;

  private final Tape tape;
  private final long atMillis;
  private final FreshnessRule freshness;
  private final Consumer<Layout> check;
  private final List<Request<?>> waiting = new ArrayList<>();
  private long mostEvents = Long.MAX_VALUE;
  private @Nullable Supplier<Predicate<Event>> leftOut;
  private @Nullable TapeSummary summary;

  private record Request<R>(
      EventDetail detail, Function<Layout, Observer<R>> observers, CompletableFuture<R> result) {}

  private record Started<R>(Observer<R> observer, CompletableFuture<R> result) {
    Runnable finish() {
      R found = observer.finish();
      return () -> result.complete(found);
    }
  }

  /** Up to the experiment's snapshot. It refuses a tape that lacks a field which that needs. */
  public TapeDriver(Tape tape, Experiment experiment) {
    this(tape, experiment.atMillis(), experiment.freshness(), experiment::requireFields);
  }

  /** To the end of the tape. */
  public TapeDriver(Tape tape, FreshnessRule freshness) {
    this(tape, Instants.NONE, freshness, layout -> {});
  }

  private TapeDriver(Tape tape, long atMillis, FreshnessRule freshness, Consumer<Layout> check) {
    this.tape = tape;
    this.atMillis = atMillis;
    this.freshness = freshness;
    this.check = check;
  }

  /** Known after the first pass. */
  public TapeSummary summary() {
    return requireNonNull(summary);
  }

  /** How the tape's fields are read. */
  public FieldMapping mapping() {
    return tape.mapping();
  }

  /** Known after the first pass. */
  public Provenance provenance() {
    return tape.provenance();
  }

  /** A driver of only the first events. Call it after the first pass. */
  public TapeDriver opening(long events) {
    return copy(events, leftOut);
  }

  /**
   * A driver on which these events only move the watermark. Each pass gets a new test, and shows it
   * the events in order. Call it after the first pass.
   */
  public TapeDriver without(Supplier<Predicate<Event>> tests) {
    return copy(mostEvents, tests);
  }

  private TapeDriver copy(long events, @Nullable Supplier<Predicate<Event>> tests) {
    var copy = new TapeDriver(tape, atMillis, freshness, check);
    copy.mostEvents = events;
    copy.leftOut = tests;
    copy.summary = summary();
    return copy;
  }

  /**
   * Joins the next pass, and hears each batch after those that joined earlier. The first pass may
   * start again (see {@link Tape#play}), with a new observer.
   */
  public <R> CompletableFuture<R> observe(
      EventDetail detail, Function<Layout, Observer<R>> observers) {
    var result = new CompletableFuture<R>();
    waiting.add(new Request<>(detail, observers, result));
    return result;
  }

  /** Runs as many passes as the result needs. */
  public <R> R await(CompletableFuture<R> result) {
    while (!result.isDone() && !waiting.isEmpty()) {
      int threads = threadsFor(waiting.size());
      pull(EventDetail.TIMES, reading -> drain(reading, threads));
    }
    Validate.validState(result.isDone(), "No pass gives this result");
    return requireNonNull(Futures.join(result));
  }

  /** Runs a pass for a consumer that takes the events at its own pace, to their end. */
  public <R> R pull(EventDetail detail, Function<Reading, R> consumer) {
    record Done<R>(R value, @Nullable TapeSummarizer summarizer, List<Runnable> completions) {}
    List<Request<?>> requests = List.copyOf(waiting);
    waiting.clear();
    Done<R> done =
        tape.play(
            requests.stream()
                .map(Request::detail)
                .reduce(leftOut == null ? detail : EventDetail.ALL, ObjectUtils::max),
            reading -> {
              check.accept(reading.layout());
              var pass = new Pass(reading, requests);
              return new Done<>(
                  consumer.apply(pass),
                  pass.summarizer,
                  pass.started.stream().map(Started::finish).toList());
            });
    if (done.summarizer() != null) {
      summary = done.summarizer().summary(tape, atMillis);
    }
    done.completions().forEach(Runnable::run);
    return done.value();
  }

  /** The first pass leaves half of the cores to its parsers, unless it has many observers. */
  private int threadsFor(int observers) {
    int cores = Runtime.getRuntime().availableProcessors();
    return summary == null
        ? Math.min(observers, Math.max((cores + 1) / 2, observers / 2))
        : observers + 1;
  }

  private static Layout drain(Reading reading, int threads) {
    IntStream.range(0, threads)
        .parallel()
        .forEach(
            thread -> {
              while (reading.next() != null) {}
            });
    return reading.layout();
  }

  /**
   * A thread takes a batch and carries it past every observer, so its events stay in one core's
   * cache. It takes the next observer's lock before it releases the last, so batches stay in order.
   */
  private final class Pass implements Reading {
    final @Nullable TapeSummarizer summarizer;
    final List<Started<?>> started;
    private final Reading reading;
    private final Lock[] turns;
    private final @Nullable Predicate<Event> isLeftOut = leftOut == null ? null : leftOut.get();
    private final boolean filters = isLeftOut != null || tape.hasFiltered();
    private volatile boolean failed;
    private long arrivalClockMillis = Instants.NONE;
    private long events;

    Pass(Reading reading, List<Request<?>> requests) {
      this.reading = reading;
      this.summarizer = summary == null ? new TapeSummarizer(reading.layout(), freshness) : null;
      this.started = requests.stream().<Started<?>>map(this::start).toList();
      this.turns =
          Stream.generate(ReentrantLock::new).limit(started.size() + 1).toArray(Lock[]::new);
    }

    @Override
    public Layout layout() {
      return reading.layout();
    }

    @Override
    public @Nullable List<Event> next() {
      int stage = 0;
      take(turns[0]);
      try {
        List<Event> played = failed ? null : read();
        List<Event> kept =
            played == null || !filters
                ? played
                : played.stream().filter(event -> !Filtered.is(event)).toList();
        while (played != null && stage < started.size()) {
          take(turns[stage + 1]);
          turns[stage++].unlock();
          if (failed) {
            return null;
          }
          Observer<?> observer = started.get(stage - 1).observer();
          observer.observe(observer.hearsFiltered() ? played : requireNonNull(kept));
        }
        return played;
      } catch (RuntimeException | Error e) {
        failed = true;
        throw e;
      } finally {
        turns[stage].unlock();
      }
    }

    // The wait is usually shorter than it takes to wake a parked thread.
    @SuppressWarnings("ThreadPriorityCheck") // Yielding affects only speed.
    private static void take(Lock turn) {
      for (int tries = 0; tries < SPINS; tries++) {
        if (turn.tryLock()) {
          return;
        }
        Thread.yield();
      }
      turn.lock();
    }

    private @Nullable List<Event> read() {
      List<Event> batch = reading.next();
      if (batch == null || events >= mostEvents) {
        return null;
      }
      List<Event> played = upToTheSnapshot(batch);
      HeapGuard.WINDOWS.require(events, events + batch.size());
      events += batch.size();
      if (summarizer != null) {
        summarizer.observe(batch, played.size());
      }
      return isLeftOut == null
          ? played
          : played.stream()
              .map(
                  event ->
                      !Filtered.is(event) && isLeftOut.test(event) ? Filtered.of(event) : event)
              .toList();
    }

    private <R> Started<R> start(Request<R> request) {
      return new Started<>(request.observers().apply(layout()), request.result());
    }

    private List<Event> upToTheSnapshot(List<Event> batch) {
      int count = (int) Math.min(batch.size(), mostEvents - events);
      for (int i = 0; atMillis != Instants.NONE && i < count; i++) {
        arrivalClockMillis = Math.max(arrivalClockMillis, batch.get(i).arrivalTimeMillis());
        count = arrivalClockMillis > atMillis ? i : count;
      }
      return count == batch.size() ? batch : List.copyOf(batch.subList(0, count));
    }
  }
}
