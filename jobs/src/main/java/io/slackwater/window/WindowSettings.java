package io.slackwater.window;

import io.slackwater.message.BadInputException;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.time.Durations;
import io.slackwater.time.Zones;
import java.time.Duration;
import java.util.List;

/** Reads a window kind from flags or a file. */
public final class WindowSettings {
  public static final Key WINDOW = new Key("window", "DURATION", "The size of each window.");
  public static final Key SLIDE =
      new Key("slide", "DURATION", "Start a window this often, so that windows overlap.");
  public static final Key OFFSET =
      new Key("window-offset", "DURATION", "Shift the windows by this much; may be negative.");
  public static final Key ZONE =
      new Key("window-zone", "ZONE", "Follow this zone's calendar, for windows of whole days.");
  public static final Key SESSION_GAP =
      new Key("session-gap", "DURATION", "Use sessions that end after a pause this long.");

  public static final List<Key> KEYS = List.of(WINDOW, SLIDE, OFFSET, ZONE, SESSION_GAP);

  private WindowSettings() {}

  public static WindowKind from(Settings settings) {
    if (settings.has(SESSION_GAP)) {
      String reason = "a session's bounds come from its events";
      refuse(settings, SESSION_GAP, reason, WINDOW, SLIDE, OFFSET, ZONE);
      return new Sessions(settings.read(SESSION_GAP, Durations::parsePositive).orElseThrow());
    }
    Duration size =
        settings
            .read(WINDOW, Durations::parsePositive)
            .orElseThrow(
                () ->
                    new BadInputException(
                        "No window was given. Try --window 1m, or \"window: 1m\" in a file."));
    if (settings.has(ZONE)) {
      refuse(settings, ZONE, "local days run from midnight to midnight", SLIDE, OFFSET);
      if (!size.equals(Duration.ofDays(size.toDays()))) {
        throw settings.problem(
            ZONE,
            "needs a window of whole days, such as 1d. To shift other windows, use --window-offset.");
      }
      return new LocalDays((int) size.toDays(), settings.read(ZONE, Zones::parse).orElseThrow());
    }
    Duration slide = settings.read(SLIDE, Durations::parsePositive).orElse(size);
    long shift = settings.read(OFFSET, Durations::parseSigned).orElse(Duration.ZERO).toMillis();
    // Flink wants an offset below the slide; whole slides shift nothing.
    Duration offset = Duration.ofMillis(Math.floorMod(shift, slide.toMillis()));
    return settings.has(SLIDE) ? new Sliding(size, slide, offset) : new Tumbling(size, offset);
  }

  private static void refuse(Settings settings, Key chosen, String reason, Key... others) {
    for (Key other : others) {
      if (settings.has(other)) {
        throw settings.problem(
            other, "cannot go with " + chosen.flag() + ": " + reason + ". Drop one of them.");
      }
    }
  }
}
