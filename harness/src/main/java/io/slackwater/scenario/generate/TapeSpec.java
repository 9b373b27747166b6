package io.slackwater.scenario.generate;

import io.slackwater.event.Event;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.policy.PolicySettings;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.time.Durations;
import io.slackwater.time.Instants;
import io.slackwater.time.Timestamps;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;

/**
 * What a generated tape is like. The same spec gives the same events on any machine.
 *
 * @param rate events a second, on average
 * @param delay the median of the log-normal network delay
 */
public record TapeSpec(
    long events,
    long seed,
    double rate,
    long startMillis,
    int keys,
    int partitions,
    int sources,
    Duration delay,
    Duration delayP99,
    Disorder disorder) {
  public static final Key EVENTS = new Key("events", "N", "How many events (default 10000).");
  public static final Key SEED =
      new Key("seed", "N", "The same seed gives the same tape (default 1).");
  public static final Key RATE = new Key("rate", "N", "Events a second, on average (default 10).");
  public static final Key START = new Key("start", "TIME", "When it starts (default 2026-01-01).");
  public static final Key KEY_COUNT = new Key("keys", "N", "How many keys (default 100).");
  public static final Key PARTITIONS =
      new Key("partitions", "N", "How many partitions (default 4).");
  public static final Key SOURCES = new Key("sources", "N", "How many sources (default 8).");
  public static final Key DELAY =
      new Key("delay", "DURATION", "The median network delay (default 40ms).");
  public static final Key DELAY_P99 =
      new Key("delay-p99", "DURATION", "Its 99th percentile (default five times the median).");

  /** The settings of a calm tape. */
  public static final List<Key> STREAM_KEYS =
      List.of(EVENTS, SEED, RATE, START, KEY_COUNT, PARTITIONS, SOURCES, DELAY, DELAY_P99);

  public static final List<Key> KEYS = Key.all(STREAM_KEYS, Disorder.KEYS);

  private static final long USUAL_START_MILLIS = 1_767_225_600_000L;
  private static final long MOST_EVENTS = 1_000_000_000_000L;
  private static final int MOST_SOURCES = 1_000_000;

  public static TapeSpec from(Settings settings) {
    Duration delay = settings.read(DELAY, Durations::parse).orElse(Duration.ofMillis(40));
    Duration p99 = settings.read(DELAY_P99, Durations::parse).orElse(delay.multipliedBy(5));
    if (p99.compareTo(delay) < 0 || (delay.isZero() && !p99.isZero())) {
      throw settings.problem(
          DELAY_P99, "it needs a median delay above 0 and no greater than itself.");
    }
    var spec =
        new TapeSpec(
            settings.number(EVENTS, 1, MOST_EVENTS).orElse(10_000L),
            settings.number(SEED, 0, 999_999_999_999_999_999L).orElse(1L),
            settings.read(RATE, TapeSpec::parseRate).orElse(10.0),
            settings.read(START, Timestamps.USUAL::parse).orElse(USUAL_START_MILLIS),
            settings.number(KEY_COUNT, 1, Integer.MAX_VALUE).orElse(100L).intValue(),
            settings.number(PARTITIONS, 1, PolicySettings.MOST_PARTITIONS).orElse(4L).intValue(),
            settings.number(SOURCES, 1, MOST_SOURCES).orElse(8L).intValue(),
            delay,
            p99,
            Disorder.from(settings));
    if (spec.startMillis() + 8 * spec.spanMillis() > Instants.LATEST) {
      throw settings.problem(RATE, "the tape could run past the year 9999. Raise the rate.");
    }
    spec.disorder().requireRoomIn(spec, settings);
    return spec;
  }

  /** The events in arrival order, made as they are asked for. Their lines are 0. */
  public Iterator<Event> iterator() {
    return new Generator(this);
  }

  /** About how long the tape lasts. */
  double spanMillis() {
    return events * 1000 / rate;
  }

  private static double parseRate(String text) {
    String digits = text.strip().replace("_", "");
    if (!digits.matches("\\d{1,8}(?:\\.\\d{1,6})?") || Double.parseDouble(digits) == 0) {
      throw new BadInputException(Printable.quoted(text) + " is not a rate such as 100 or 0.5.");
    }
    return Double.parseDouble(digits);
  }
}
