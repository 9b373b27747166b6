package io.slackwater.tape.fetch;

import static java.util.Objects.requireNonNull;

import io.slackwater.files.Spool;
import io.slackwater.tape.backlog.Course;
import io.slackwater.tape.backlog.Fetching;
import io.slackwater.time.Instants;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.apache.flink.core.memory.DataInputView;

/**
 * Gives the records of some topics in the order in which a job's readers would handle them, on the
 * readers' clock.
 */
public final class FetchOrder {
  /** The grain of the readers' and the coordinator's timers. */
  static final long BEAT_MILLIS = 100;

  private static final long SECOND = 1_000;

  private final List<Reader> readers = new ArrayList<>();
  private final List<Fetching> fetchings;
  private final long rate;
  private final long startMillis;
  private final long horizonMillis;
  private final DriftGauge gauge;
  private long steps;
  private long beatMillis;

  /** A topic, and how one source reads it. */
  public record Source(StoredTopic topic, Fetching fetching) {}

  /** Hears what happens. A source is given by its place in the list. */
  public interface Listener {
    /** It has to read all the record's bytes. */
    void record(int source, DataInputView bytes, long clockMillis) throws IOException;

    /**
     * A partition's idle timer stands still, as it does while alignment pauses it. Told once a
     * second.
     */
    void keptActive(int source, String partition, long clockMillis);
  }

  /** The job starts at {@code startMillis}, when all the records are waiting. */
  public FetchOrder(List<Source> sources, long startMillis) {
    this.rate = sources.get(0).fetching().rate();
    this.fetchings = sources.stream().map(Source::fetching).toList();
    this.startMillis = startMillis;
    this.horizonMillis = startMillis + Duration.ofDays(1).toMillis();
    for (int i = 0; i < sources.size(); i++) {
      Source source = sources.get(i);
      for (List<String> hand : source.fetching().hands()) {
        List<Reader.Split> splits =
            hand.stream()
                .filter(name -> source.topic().recordsOf(name) > 0)
                .map(name -> Uncheck.get(() -> new Reader.Split(name, source.topic())))
                .toList();
        if (!splits.isEmpty()) {
          readers.add(new Reader(i, source.fetching(), splits));
        }
      }
    }
    this.gauge = new DriftGauge(readers);
  }

  /** Has each reader handle one record, since all keep the same pace. Returns false at the end. */
  public boolean step(Listener listener) {
    if (gauge.isDone()) {
      return false;
    }
    // Idle timers run from when a reader is given its partitions, a second before its first fetch
    // is in.
    if (steps == 0) {
      steps = rate;
      listener.keptActive(readers.get(0).topic, readers.get(0).splits.get(0).name, startMillis);
    }
    long nowMillis = elapsedMillis();
    while (beatMillis + BEAT_MILLIS <= nowMillis) {
      beatMillis += BEAT_MILLIS;
      beat(listener);
    }
    boolean allWait = true;
    for (Reader reader : readers) {
      allWait &= !reader.isBusy();
      Reader.Split split = reader.take();
      if (split != null) {
        hand(reader, split, listener, nowMillis);
      }
    }
    steps = Math.max(steps + 1, allWait ? (beatMillis + BEAT_MILLIS) * rate / SECOND : 0);
    return true;
  }

  /** Known at the end. */
  public Course course() {
    return gauge.course(fetchings, Math.max(0, elapsedMillis() - SECOND));
  }

  private long elapsedMillis() {
    return steps * SECOND / rate;
  }

  private void hand(Reader reader, Reader.Split split, Listener listener, long nowMillis) {
    try {
      DataInputView bytes = split.cursor.next();
      long millis = bytes.readLong();
      // A time from the far future is a fault of its own, and would be all that the drift showed.
      split.greatestMillis =
          millis > horizonMillis ? split.greatestMillis : Math.max(split.greatestMillis, millis);
      listener.record(reader.topic, bytes, startMillis + nowMillis);
    } catch (IOException e) {
      throw Spool.failure(e);
    }
    gauge.handled(reader, split, reader.endedAPoll);
  }

  // As in SourceCoordinator.announceCombinedWatermark, which is told of a reader's watermark
  // between two announcements, and answers only the readers that have told it one.
  private void beat(Listener listener) {
    gauge.beat();
    var least = new HashMap<String, Long>();
    for (Reader reader : readers) {
      Fetching.Alignment alignment = reader.fetching.alignment();
      if (alignment != null) {
        if (isDue(reader.fetching.tick(), 0)) {
          reader.tick();
        }
        if (isDue(alignment.interval(), SECOND + alignment.interval().toMillis() / 2)) {
          reader.report();
        }
        if (reader.reportedMillis != Instants.NONE) {
          least.merge(alignment.group(), reader.reportedMillis, Math::min);
        }
      }
    }
    for (Reader reader : readers) {
      Fetching.Alignment alignment = reader.fetching.alignment();
      if (alignment != null && reader.reportedMillis != Instants.NONE) {
        if (isDue(alignment.interval(), 0)) {
          reader.allowedMillis =
              Math.min(horizonMillis, requireNonNull(least.get(alignment.group())))
                  + alignment.maxDrift().toMillis();
        }
        reader.align();
      }
      if (beatMillis % SECOND == 0) {
        reader
            .unfinished()
            .filter(split -> split.paused || reader.fetching.knowsBacklog())
            .forEach(
                split -> listener.keptActive(reader.topic, split.name, startMillis + beatMillis));
      }
    }
  }

  /** Whether a timer fires in this beat that first does so a period after {@code phaseMillis}. */
  private boolean isDue(Duration period, long phaseMillis) {
    long since = beatMillis - phaseMillis;
    return since >= period.toMillis() && since % Math.max(1, period.toMillis()) < BEAT_MILLIS;
  }
}
