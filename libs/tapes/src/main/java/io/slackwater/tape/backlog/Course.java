package io.slackwater.tape.backlog;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a backlog was read, whatever the lag.
 *
 * @param driftMillis the most that a partition ran ahead of the slowest; under alignment, once that
 *     had taken hold
 * @param openingDriftMillis the most before alignment took hold; null without alignment
 * @param spanMillis the event time that the backlog covers
 * @param tracks for some partitions, how far past the backlog's start each was at each of the
 *     {@link #SAMPLES}
 */
public record Course(
    List<Fetching> sources,
    long driftMillis,
    @Nullable Long openingDriftMillis,
    long durationMillis,
    long spanMillis,
    List<List<Long>> tracks) {
  /** A chart has this many points, evenly spread over the records. */
  public static final int SAMPLES = 200;

  /** The widest of the sources' alignments; empty if none has one. */
  public Optional<Duration> maxDrift() {
    return sources.stream()
        .flatMap(it -> Stream.ofNullable(it.alignment()))
        .map(Fetching.Alignment::maxDrift)
        .max(Comparator.naturalOrder());
  }

  /** Whether a sample is to be taken after so many of the records. */
  public static boolean isSampled(long handled, long records) {
    return handled * SAMPLES / records > (handled - 1) * SAMPLES / records;
  }
}
