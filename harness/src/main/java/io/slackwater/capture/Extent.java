package io.slackwater.capture;

import io.slackwater.decode.FieldMapping;
import io.slackwater.event.Role;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.time.Durations;
import io.slackwater.time.Timestamps;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The part of a topic to record.
 *
 * @param follow whether to start at the topic's end and wait for what comes
 * @param duration how long to follow; else the span after {@code from} or before {@code until}
 */
public record Extent(
    boolean follow,
    @Nullable Instant from,
    @Nullable Instant until,
    @Nullable Duration duration,
    long count) {
  public static final Key FOLLOW =
      Key.toggle("follow", "Record new messages as they come, with their true arrival times.");
  public static final Key FROM =
      new Key("from", "TIME", "Start at this Kafka timestamp. Default: the oldest message.");
  public static final Key UNTIL =
      new Key("until", "TIME", "Stop before this time. Default: the present end.");
  public static final Key DURATION =
      new Key(
          "duration",
          "DURATION",
          "Follow for this long; else this long after --from, or before --until or now.");
  public static final Key COUNT = new Key("count", "N", "Stop after this many messages.");
  public static final List<Key> KEYS = List.of(FOLLOW, FROM, UNTIL, DURATION, COUNT);

  public static Extent from(Settings settings) {
    Timestamps times =
        FieldMapping.from(settings.only(List.of(FieldMapping.TIME_ZONE)))
            .timestamps(Role.ARRIVAL_TIME, "");
    Function<Key, Optional<Instant>> time =
        key -> settings.read(key, times::parse).map(Instant::ofEpochMilli);
    Optional<Instant> from = time.apply(FROM);
    Optional<Instant> until = time.apply(UNTIL);
    boolean follow = settings.isOn(FOLLOW);
    if (follow && from.isPresent()) {
      throw settings.problem(
          FROM,
          "cannot go with --follow: an old message's arrival cannot be seen now. Drop one of them.");
    }
    if (settings.has(DURATION) && until.isPresent() && (follow || from.isPresent())) {
      throw settings.problem(DURATION, "the start and --until already fix it. Drop one of them.");
    }
    if (from.isPresent() && until.isPresent() && !from.get().isBefore(until.get())) {
      throw settings.problem(UNTIL, "must be after --from.");
    }
    return new Extent(
        follow,
        from.orElse(null),
        until.orElse(null),
        settings.read(DURATION, Durations::parsePositive).orElse(null),
        settings.number(COUNT, 1, Long.MAX_VALUE).orElse(Long.MAX_VALUE));
  }

  /** What was written in so much time before now; with none, all that the topic holds. */
  public static Extent last(Optional<Duration> duration) {
    return new Extent(false, null, null, duration.orElse(null), Long.MAX_VALUE);
  }

  /** The first time wanted; null for the oldest message. */
  @Nullable Instant start(Instant now) {
    return from != null || duration == null
        ? from
        : Objects.requireNonNullElse(until, now).minus(duration);
  }

  /** The first time not wanted; null for no limit. */
  @Nullable Instant end(Instant now) {
    Instant begun = follow ? now : from;
    return begun != null && duration != null ? begun.plus(duration) : until;
  }
}
