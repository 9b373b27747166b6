package io.slackwater.scenario.generate;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What goes wrong on a generated tape. Any of these can be combined.
 *
 * @param offlineShare of the time that each source is offline, from 0 to 1
 * @param backfillShare of the events that come in one burst, from 0 to 1
 * @param skew how far the first source's clock runs ahead; negative if behind
 * @param quietAfter when the last partition goes quiet; null if never
 * @param quietFor null for the rest of the tape
 * @param diesAfter when the last source stops for good; null if never
 */
public record Disorder(
    double offlineShare,
    Duration offlineFor,
    double backfillShare,
    Duration backfillAge,
    Duration skew,
    @Nullable Duration quietAfter,
    @Nullable Duration quietFor,
    @Nullable Duration diesAfter) {
  public static final Key OFFLINE =
      new Key("offline", "PERCENT", "Sources are offline this much of the time, then catch up.");
  public static final Key OFFLINE_FOR =
      new Key("offline-for", "DURATION", "The usual outage (default 1m).");
  public static final Key BACKFILL =
      new Key("backfill", "PERCENT", "This share of the events comes in one burst of old ones.");
  public static final Key BACKFILL_AGE =
      new Key("backfill-age", "DURATION", "The age of the oldest of them (default 5m).");
  public static final Key SKEW =
      new Key("skew", "DURATION", "The first source's clock runs this far ahead; may be negative.");
  public static final Key QUIET_AFTER =
      new Key("quiet-after", "DURATION", "The last partition goes quiet this far into the tape.");
  public static final Key QUIET_FOR =
      new Key("quiet-for", "DURATION", "How long it stays quiet (default: to the end).");
  public static final Key DIES_AFTER =
      new Key("dies-after", "DURATION", "The last source dies this far into the tape.");

  public static final List<Key> KEYS =
      List.of(
          OFFLINE, OFFLINE_FOR, BACKFILL, BACKFILL_AGE, SKEW, QUIET_AFTER, QUIET_FOR, DIES_AFTER);

  static Disorder from(Settings settings) {
    requireWith(OFFLINE_FOR, OFFLINE, settings);
    requireWith(BACKFILL_AGE, BACKFILL, settings);
    requireWith(QUIET_FOR, QUIET_AFTER, settings);
    return new Disorder(
        settings.read(OFFLINE, Disorder::share).orElse(0.0),
        settings.read(OFFLINE_FOR, Durations::parsePositive).orElse(Duration.ofMinutes(1)),
        settings.read(BACKFILL, Disorder::share).orElse(0.0),
        settings.read(BACKFILL_AGE, Durations::parsePositive).orElse(Duration.ofMinutes(5)),
        settings.read(SKEW, Durations::parseSigned).orElse(Duration.ZERO),
        settings.read(QUIET_AFTER, Durations::parse).orElse(null),
        settings.read(QUIET_FOR, Durations::parsePositive).orElse(null),
        settings.read(DIES_AFTER, Durations::parse).orElse(null));
  }

  /** Refuses a disorder that would never show on this tape, or would stop it. */
  void requireRoomIn(TapeSpec spec, Settings settings) {
    if (quietAfter != null && spec.partitions() < 2) {
      throw settings.problem(QUIET_AFTER, "it needs at least 2 partitions.");
    }
    if (diesAfter != null && spec.sources() < 2) {
      throw settings.problem(DIES_AFTER, "it needs at least 2 sources.");
    }
    requireWithin(spec, QUIET_AFTER, quietAfter, settings);
    requireWithin(spec, DIES_AFTER, diesAfter, settings);
    requireWithin(
        spec,
        settings.has(OFFLINE_FOR) ? OFFLINE_FOR : OFFLINE,
        offlineShare > 0 ? offlineFor : null,
        settings);
  }

  private static void requireWithin(
      TapeSpec spec, Key key, @Nullable Duration time, Settings settings) {
    if (time != null && time.toMillis() >= spec.spanMillis()) {
      throw settings.problem(
          key,
          "the tape lasts only about %s, not %s. Add events, or lower the rate."
              .formatted(Durations.roughly((long) spec.spanMillis()), Durations.format(time)));
    }
  }

  private static void requireWith(Key detail, Key disorder, Settings settings) {
    if (settings.has(detail) && !settings.has(disorder)) {
      throw settings.problem(detail, "it has no effect without " + disorder.name() + ".");
    }
  }

  private static double share(String text) {
    String percent = text.strip();
    if (percent.matches("\\d{1,2}(?:\\.\\d{1,6})?%")) {
      double share = Double.parseDouble(percent.replace("%", "")) / 100;
      if (share <= 0.5) {
        return share;
      }
    }
    throw new BadInputException(Printable.quoted(text) + " is not a share from 0% to 50%.");
  }
}
