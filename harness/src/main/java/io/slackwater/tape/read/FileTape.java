package io.slackwater.tape.read;

import static java.util.Objects.requireNonNull;

import io.slackwater.decode.FieldMapping;
import io.slackwater.tape.Layout;
import io.slackwater.tape.Provenance;
import io.slackwater.tape.Reading;
import io.slackwater.tape.Tape;
import io.slackwater.tape.format.InputFile;
import io.slackwater.tape.guess.ReadPlan;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A tape in files. Its first play is also its census, so that most tapes are read only once. */
final class FileTape implements Tape {
  // Enough to meet every busy partition, and all of a small tape, before the pass starts.
  private static final int CHUNKS_AHEAD = 16;
  private static final int EVENTS_AHEAD = 50_000;

  private record Known(Layout layout, Provenance provenance, long timesOutOfRange) {}

  /** What a pass returned, which may be null. */
  private record Kept<R>(R result) {}

  private final List<InputFile> inputs;
  private final ReadPlan plan;
  private final Consumer<String> notices;
  private final DoubleConsumer progress;
  private @Nullable Known known;
  private @Nullable SortedEvents sorted;

  FileTape(
      List<InputFile> inputs, ReadPlan plan, Consumer<String> notices, DoubleConsumer progress) {
    this.inputs = inputs;
    this.plan = plan;
    this.notices = notices;
    this.progress = progress;
  }

  ReadPlan plan() {
    return plan;
  }

  @Override
  public <R> R play(Ids ids, Function<Reading, R> pass) {
    if (known == null) {
      Kept<R> first = playFirst(ids, pass);
      if (first != null) {
        return first.result();
      }
    }
    Layout layout = (known == null ? sort() : known).layout();
    if (sorted != null) {
      return sorted.play(layout, ids, progress, pass);
    }
    try (var scan = new Scan(plan, ids, null, progress)) {
      return new BatchReading(layout, scan::next).feed(pass);
    }
  }

  @Override
  public FieldMapping mapping() {
    return plan.mapping();
  }

  @Override
  public Provenance provenance() {
    return known().provenance();
  }

  @Override
  public long timesOutOfRange() {
    return known().timesOutOfRange();
  }

  @Override
  public void close() {
    inputs.forEach(InputFile::close);
    if (sorted != null) {
      sorted.close();
    }
  }

  private Known known() {
    if (known == null) {
      play(Ids.SKIP, Reading::layout);
    }
    return requireNonNull(known);
  }

  /** Returns null if the pass must run again. The tape is then known, unless it needs sorting. */
  private <R> @Nullable Kept<R> playFirst(Ids ids, Function<Reading, R> pass) {
    try (var census = new CheckedScan(plan, ids, progress)) {
      var ahead = new ArrayDeque<Batch>();
      boolean whole = readAhead(census, ahead);
      if (census.needsSorting()) {
        return null;
      }
      if (whole) {
        return new Kept<>(new BatchReading(finish(census).layout(), ahead::poll).feed(pass));
      }
      Layout layout = census.layout();
      Kept<R> kept = null;
      var reading =
          new BatchReading(
              layout, () -> ahead.isEmpty() ? unsurprising(census, layout) : ahead.poll());
      try {
        kept = new Kept<>(reading.feed(pass));
      } catch (RuntimeException e) {
        if (reading.hasFault() || census.bearsOut(layout)) {
          throw e;
        }
      }
      // Even a pass that stopped early may have been misled by what comes later.
      while (!census.needsSorting()) {
        if (census.next() == null) {
          finish(census);
          break;
        }
      }
      return census.bearsOut(layout) ? kept : null;
    }
  }

  /** Returns whether it reached the end. */
  private static boolean readAhead(CheckedScan census, Queue<Batch> ahead) {
    for (int events = 0; ahead.size() < CHUNKS_AHEAD && events < EVENTS_AHEAD; ) {
      Batch batch = census.next();
      if (batch == null) {
        return true;
      }
      batch.rejections.clear();
      ahead.add(batch);
      events += batch.events.size();
    }
    return false;
  }

  private static @Nullable Batch unsurprising(CheckedScan census, Layout layout) {
    Batch batch = census.next();
    return census.bearsOut(layout) ? batch : null;
  }

  private Known sort() {
    var events = new SortedEvents();
    try (var census = new CheckedScan(plan, Ids.KEEP, progress)) {
      events.addAll(census);
      Known found = finish(census);
      notices.accept(events.notice());
      sorted = events;
      return found;
    } catch (RuntimeException e) {
      events.close();
      throw e;
    }
  }

  private Known finish(CheckedScan census) {
    List<String> files = inputs.stream().map(InputFile::given).toList();
    known = new Known(census.layout(), census.finish(files, notices), census.timesOutOfRange());
    return known;
  }
}
