package io.slackwater.tape.backlog;

import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the user says of how a backlog is read.
 *
 * @param rate the records that one reader handles in a second
 * @param maxDrift watermark alignment, in place of any that the job has
 * @param recordBytes in place of what the tape says
 */
public record CatchUp(long rate, @Nullable Duration maxDrift, @Nullable Long recordBytes) {
  public static final Key KEY =
      Key.toggle("catch-up", "Also replay the tape as a job reads a backlog from Kafka.");
  public static final Key RATE =
      new Key(
          "catch-up-rate", "N", "The records that a reader handles in a second. Default: 10000.");
  public static final Key MAX_DRIFT =
      new Key(
          "max-drift",
          "DURATION",
          "Watermark alignment: pause a partition that is this far ahead.");
  public static final Key RECORD_BYTES =
      new Key(
          "record-bytes",
          "N",
          "What a record takes in Kafka, once compressed. Default: as recorded.");

  /** Those that say how it is read. */
  public static final List<Key> HOW = List.of(RATE, MAX_DRIFT, RECORD_BYTES);

  public static final List<Key> KEYS = Key.all(List.of(KEY), HOW);

  public static CatchUp from(Settings settings) {
    return new CatchUp(
        settings.number(RATE, 1, 1_000_000_000).orElse(10_000L),
        settings.read(MAX_DRIFT, Durations::parsePositive).orElse(null),
        settings.number(RECORD_BYTES, 1, Integer.MAX_VALUE).orElse(null));
  }

  /**
   * Empty unless it is asked for. Of the {@code settings}, the {@code flags} must then not say how.
   */
  public static Optional<CatchUp> ifAsked(Settings settings, Settings flags) {
    for (Key key : HOW) {
      if (flags.has(key) && !settings.isOn(KEY)) {
        throw flags.problem(key, "says how a backlog is read. Add " + KEY.flag() + ".");
      }
    }
    return settings.isOn(KEY) ? Optional.of(from(settings)) : Optional.empty();
  }

  public CatchUp withMaxDrift(@Nullable Duration changed) {
    return new CatchUp(rate, changed, recordBytes);
  }
}
