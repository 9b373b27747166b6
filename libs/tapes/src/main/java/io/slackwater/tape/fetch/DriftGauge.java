package io.slackwater.tape.fetch;

import io.slackwater.tape.backlog.Course;
import io.slackwater.tape.backlog.Fetching;
import io.slackwater.time.Instants;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Measures how far the partitions' event times draw apart. */
final class DriftGauge {
  private static final int MOST_TRACKS = 24;

  /**
   * Nothing keeps real readers in step, so each is measured against where the others were a second
   * before.
   */
  private static final int BEATS_BEHIND = (int) (1_000 / FetchOrder.BEAT_MILLIS);

  private final List<Reader> readers;
  private final List<Reader.Split> splits;
  private final Map<Reader.Split, List<Long>> tracks = new LinkedHashMap<>();
  private final Deque<long[]> slowestLately = new ArrayDeque<>();
  private final long records;
  private final long firstMillis;
  private long handled;
  private long freeMillis;
  private @Nullable Long alignedMillis;

  DriftGauge(List<Reader> readers) {
    this.readers = readers;
    this.splits = readers.stream().flatMap(reader -> reader.splits.stream()).toList();
    this.records = splits.stream().mapToLong(split -> split.unread).sum();
    List<Reader.Split> timed =
        splits.stream().filter(split -> split.firstMillis != Instants.NONE).toList();
    this.firstMillis = timed.stream().mapToLong(split -> split.firstMillis).min().orElse(0);
    for (int i = 0; i < timed.size(); i += (timed.size() + MOST_TRACKS - 1) / MOST_TRACKS) {
      tracks.put(timed.get(i), new ArrayList<>());
    }
    beat();
  }

  boolean isDone() {
    return handled == records;
  }

  void beat() {
    slowestLately.add(readers.stream().mapToLong(DriftGauge::slowestMillis).toArray());
    if (slowestLately.size() > BEATS_BEHIND) {
      slowestLately.remove();
    }
  }

  void handled(Reader reader, Reader.Split split, boolean endsAPoll) {
    if (Course.isSampled(++handled, records)) {
      tracks.forEach((each, track) -> track.add(each.reachMillis() - firstMillis));
    }
    if (endsAPoll && split.greatestMillis != Instants.NONE) {
      long slowestMillis = Math.min(split.greatestMillis, slowestMillis(reader));
      for (int i = 0; i < readers.size(); i++) {
        slowestMillis =
            readers.get(i).equals(reader)
                ? slowestMillis
                : Math.min(slowestMillis, slowestLately.element()[i]);
      }
      long leadMillis = split.greatestMillis - slowestMillis;
      if (reader.allowedMillis == null) {
        freeMillis = Math.max(freeMillis, leadMillis);
      } else {
        alignedMillis = ObjectUtils.max(alignedMillis, leadMillis);
      }
    }
  }

  Course course(List<Fetching> sources, long durationMillis) {
    boolean allAligned = sources.stream().allMatch(source -> source.alignment() != null);
    long mostMillis = Math.max(freeMillis, Objects.requireNonNullElse(alignedMillis, 0L));
    return new Course(
        sources,
        allAligned && alignedMillis != null ? alignedMillis : mostMillis,
        allAligned ? Long.valueOf(freeMillis) : null,
        durationMillis,
        splits.stream()
                .mapToLong(split -> Math.max(firstMillis, split.greatestMillis))
                .max()
                .orElse(firstMillis)
            - firstMillis,
        List.copyOf(tracks.values()));
  }

  private static long slowestMillis(Reader reader) {
    return reader
        .unfinished()
        .mapToLong(Reader.Split::reachMillis)
        .filter(millis -> millis != Instants.NONE)
        .min()
        .orElse(Long.MAX_VALUE);
  }
}
