package io.slackwater.tape.read;

import static java.util.Objects.requireNonNull;

import io.slackwater.decode.EventDetail;
import io.slackwater.decode.FieldMapping;
import io.slackwater.event.Event;
import io.slackwater.event.EventCodec;
import io.slackwater.files.Spool;
import io.slackwater.message.Notices;
import io.slackwater.message.RunFailedException;
import io.slackwater.settings.Settings;
import io.slackwater.tape.EventSpool;
import io.slackwater.tape.Layout;
import io.slackwater.tape.Provenance;
import io.slackwater.tape.Reading;
import io.slackwater.tape.StoredSize;
import io.slackwater.tape.Tape;
import io.slackwater.tape.TapeMessages;
import io.slackwater.tape.format.InputFile;
import io.slackwater.tape.format.StoredSchemas;
import io.slackwater.tape.guess.ReadPlan;
import io.slackwater.tape.order.ArrivalSorter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;

/** A tape in files. Its first play also checks it, so that most tapes are parsed only once. */
final class FileTape implements Tape {
  // Enough to meet every busy partition, and all of a small tape, before the pass starts.
  private static final int BLOCKS_AHEAD = 16;
  private static final int EVENTS_AHEAD = 50_000;

  private record Known(Layout layout, Provenance provenance) {}

  private final List<InputFile> inputs;

  private final ReaderSettings settings;
  private final Notices notices;
  private final DoubleConsumer progress;
  private final EventCodec codec = new EventCodec(1 << 14);
  private ReadPlan plan;
  private @Nullable Known known;

  /** The events in arrival order, if they are kept. */
  private @Nullable Spool spool;

  private long spooled;

  FileTape(
      List<InputFile> inputs,
      ReadPlan plan,
      ReaderSettings settings,
      Notices notices,
      DoubleConsumer progress) {
    this.inputs = inputs;
    this.plan = plan;
    this.settings = settings;
    this.notices = notices;
    this.progress = progress;
  }

  @Override
  public void expectSeveralPasses() {
    if (known == null && spool == null) {
      spool = new Spool();
    }
  }

  @Override
  public <R> R play(EventDetail detail, Function<Reading, R> pass) {
    return withTopicsApart(() -> playOnce(detail, pass));
  }

  private <R> R withTopicsApart(Supplier<R> reading) {
    boolean spools = spool != null;
    try {
      return reading.get();
    } catch (CheckedScan.SecondTopicException e) {
      plan = plan.withSeveralTopics();
      dropSpool();
      spool = spools ? new Spool() : null;
      return reading.get();
    }
  }

  private <R> R playOnce(EventDetail detail, Function<Reading, R> pass) {
    if (known == null) {
      Optional<R> first = playFirst(spool == null ? detail : EventDetail.ALL, pass);
      if (first.isPresent()) {
        return first.get();
      }
    }
    Layout layout = (known == null ? sort() : known).layout();
    if (spool == null) {
      try (var scan = new Scan(request(detail, Scan.Originals.NONE))) {
        return new GuardedReading(layout, () -> eventsOf(scan.next())).feed(pass);
      }
    }
    try (Spool.Reader reader = spool.read()) {
      var events = new EventSpool(reader, codec);
      return new GuardedReading(
              layout,
              () -> {
                progress.accept((double) events.position() / spooled);
                return events.next();
              })
          .feed(pass);
    }
  }

  TapeMessages.Values values() {
    return plan.values();
  }

  /** Every record with its content, readable or not, in the order of a replay. */
  TapeMessages originals(Scan.Originals kept) {
    return withTopicsApart(() -> readOriginals(kept));
  }

  private TapeMessages readOriginals(Scan.Originals kept) {
    try (var scan = new CheckedScan(request(EventDetail.ALL, kept));
        var originals = new OriginalSorter()) {
      Batch batch = scan.next();
      StoredSize size = storedSize(batch);
      for (; batch != null; batch = scan.next()) {
        originals.add(batch);
      }
      Known found = finish(scan);
      return new TapeMessages(
          originals.drain(scan.needsSorting()),
          found.layout(),
          scan.events(),
          found.provenance(),
          values(),
          size);
    }
  }

  @Override
  public FieldMapping mapping() {
    return plan.mapping();
  }

  @Override
  public Settings recordedWith() {
    StoredSchemas schemas = plan.files().get(0).dialect().schemas();
    return schemas == null ? Settings.EMPTY : schemas.recordedWith();
  }

  @Override
  public StoredSize storedSize() {
    try (var scan = new Scan(request(EventDetail.ALL, Scan.Originals.RECORDS))) {
      return storedSize(scan.next());
    }
  }

  private StoredSize storedSize(@Nullable Batch first) {
    return plan.files().stream()
        .flatMap(file -> Stream.ofNullable(file.dialect().storedSize()))
        .min(Comparator.comparingDouble(StoredSize::bytes))
        .orElseGet(
            () ->
                StoredSize.uncompressed(
                    Stream.ofNullable(first)
                        .flatMap(batch -> batch.originals.stream())
                        .flatMap(it -> Stream.ofNullable(it.message()))));
  }

  @Override
  public Provenance provenance() {
    return known().provenance();
  }

  @Override
  public void close() {
    inputs.forEach(InputFile::close);
    dropSpool();
  }

  private Known known() {
    if (known == null) {
      play(EventDetail.TIMES, Reading::layout);
    }
    return requireNonNull(known);
  }

  /** Empty if the pass must run again. The tape is then known, unless it needs sorting. */
  private <R> Optional<R> playFirst(EventDetail detail, Function<Reading, R> pass) {
    try (var scan = new CheckedScan(request(detail, Scan.Originals.NONE))) {
      var ahead = new ArrayDeque<List<Event>>();
      boolean whole = readAhead(scan, ahead);
      if (scan.needsSorting()) {
        return Optional.empty();
      }
      if (whole) {
        return Optional.of(new GuardedReading(finish(scan).layout(), ahead::poll).feed(pass));
      }
      Layout layout = scan.layout();
      Optional<R> result = Optional.empty();
      var reading =
          new GuardedReading(
              layout,
              () -> {
                List<Event> events = ahead.isEmpty() ? next(scan) : ahead.poll();
                return scan.stillMatches(layout) ? events : null;
              });
      try {
        result = Optional.of(reading.feed(pass));
      } catch (RuntimeException e) {
        if (reading.hasFault() || scan.stillMatches(layout)) {
          throw e;
        }
      }
      // Even a pass that stopped early may have been misled by what comes later.
      while (!scan.needsSorting()) {
        if (next(scan) == null) {
          finish(scan);
          break;
        }
      }
      return scan.stillMatches(layout) ? result : Optional.empty();
    }
  }

  /** Returns whether it reached the end. */
  private boolean readAhead(CheckedScan scan, Queue<List<Event>> ahead) {
    while (ahead.size() < BLOCKS_AHEAD && scan.events() < EVENTS_AHEAD) {
      List<Event> events = next(scan);
      if (events == null) {
        return true;
      }
      ahead.add(events);
    }
    return false;
  }

  private @Nullable List<Event> next(CheckedScan scan) {
    List<Event> events = eventsOf(scan.next());
    if (events != null && spool != null) {
      try {
        EventSpool.add(events, spool, codec);
      } catch (RunFailedException noRoom) {
        // The spool only saves time, so later passes parse the files again.
        dropSpool();
      }
    }
    return events;
  }

  private Known sort() {
    dropSpool();
    try (var scan = new CheckedScan(request(EventDetail.ALL, Scan.Originals.NONE));
        var sorter = new ArrivalSorter()) {
      var encoded = new DataOutputSerializer(256);
      for (Batch batch = scan.next(); batch != null; batch = scan.next()) {
        for (int i = 0; i < batch.events.size(); i++) {
          encoded.clear();
          codec.write(batch.events.get(i), encoded);
          sorter.add(
              encoded.getCopyOfBuffer(), batch.orderMillis(i), batch.channel(i), batch.offset(i));
        }
      }
      Known found = finish(scan);
      spool = new Spool();
      sorter.drainTo(spool);
      return found;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Known finish(CheckedScan scan) {

    spooled = scan.events();
    known = new Known(scan.layout(), scan.finish(InputFile.named(inputs), notices));
    return known;
  }

  private Scan.Request request(EventDetail detail, Scan.Originals originals) {
    return new Scan.Request(plan, settings, detail, originals, progress);
  }

  private void dropSpool() {
    if (spool != null) {
      spool.close();
      spool = null;
    }
  }

  private static @Nullable List<Event> eventsOf(@Nullable Batch batch) {
    return batch == null ? null : batch.events;
  }
}
