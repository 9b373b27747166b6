package io.slackwater.analysis.backlog;

import static java.util.Objects.requireNonNull;

import io.slackwater.decode.EventDetail;
import io.slackwater.decode.FieldMapping;
import io.slackwater.event.Event;
import io.slackwater.event.EventCodec;
import io.slackwater.event.Filtered;
import io.slackwater.event.Role;
import io.slackwater.replay.TapeSummary;
import io.slackwater.tape.Layout;
import io.slackwater.tape.Provenance;
import io.slackwater.tape.Reading;
import io.slackwater.tape.Tape;
import io.slackwater.tape.backlog.Course;
import io.slackwater.tape.fetch.FetchOrder;
import io.slackwater.time.Instants;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.core.memory.DataInputView;
import org.jspecify.annotations.Nullable;

/**
 * A tape in the order in which its readers would fetch it. Each event arrives when its reader
 * handles it.
 */
final class BacklogTape implements Tape {
  private static final int BATCH = 1 << 12;

  private final Tape live;
  private final TapeSummary summary;
  private final FetchOrder.Source source;
  private final EventCodec codec;
  private @Nullable Course course;

  /** {@code codec} is the one that wrote the source's topic. */
  BacklogTape(Tape live, TapeSummary summary, FetchOrder.Source source, EventCodec codec) {
    this.live = live;
    this.summary = summary;
    this.source = source;
    this.codec = codec;
  }

  Course course() {
    if (course == null) {
      play(
          EventDetail.TIMES,
          reading -> Stream.generate(reading::next).takeWhile(Objects::nonNull).count());
    }
    return requireNonNull(course);
  }

  @Override
  public <R> R play(EventDetail detail, Function<Reading, R> pass) {
    return pass.apply(new Fetched());
  }

  @Override
  public boolean hasFiltered() {
    return true;
  }

  @Override
  public FieldMapping mapping() {
    return live.mapping();
  }

  @Override
  public Provenance provenance() {
    return live.provenance();
  }

  @Override
  public void close() {}

  private final class Fetched implements Reading, FetchOrder.Listener {
    private final FetchOrder order =
        new FetchOrder(
            List.of(source),
            Objects.requireNonNullElse(summary.snapshot(), summary.lastEventTime()).toEpochMilli());
    private List<Event> batch = List.of();
    private long position;

    @Override
    public Layout layout() {
      Layout own = summary.layout();
      var roles = EnumSet.of(Role.ARRIVAL_TIME);
      roles.addAll(own.fields());
      return new Layout(roles, own.eventTimeField(), own.partitions());
    }

    @Override
    public @Nullable List<Event> next() {
      batch = new ArrayList<>();
      while (batch.size() < BATCH && order.step(this)) {}
      if (batch.isEmpty()) {
        course = order.course();
        return null;
      }
      return batch;
    }

    @Override
    public void record(int topic, DataInputView bytes, long clockMillis) throws IOException {
      Event event = codec.read(bytes, position);
      position += Filtered.is(event) ? 0 : 1;
      batch.add(event.withArrival(clockMillis));
    }

    // An event that only goes as far as the watermark, and is no newer than its partition's others.
    @Override
    public void keptActive(int topic, String partition, long clockMillis) {
      batch.add(
          new Event(
              summary.firstEventTime().toEpochMilli(),
              clockMillis,
              Instants.NONE,
              "",
              partition,
              "",
              "",
              BigDecimal.ZERO,
              false,
              Filtered.POSITION,
              0));
    }
  }
}
