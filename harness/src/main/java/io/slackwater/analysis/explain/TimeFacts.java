package io.slackwater.analysis.explain;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.slackwater.event.Event;
import io.slackwater.freshness.FeedStatus;
import io.slackwater.message.Words;
import io.slackwater.policy.Policy;
import io.slackwater.replay.WindowStatus;
import io.slackwater.time.Durations;
import io.slackwater.time.Instants;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** When things happened, and how complete the window is. What the tape does not say is null. */
public record TimeFacts(
    EventTime eventTime,
    @Nullable Instant observedAt,
    @Nullable Instant ingestedAt,
    Freshness freshness,
    Watermark watermark,
    Window window,
    Completeness completeness,
    Revision revision,
    List<Source> sources) {
  private static final String ZONE = "UTC";
  private static final String GRANULARITY = "millisecond";

  /** The event's time, and the field that it came from. */
  public record EventTime(
      String field, @Nullable Instant value, String timezone, String granularity) {}

  /**
   * The age of the event's feed at the snapshot.
   *
   * @param heartbeatAt the feed's newest event
   * @param expiresAt when it turns stale, if nothing newer comes
   */
  public record Freshness(
      FeedStatus.Status status,
      @Nullable Instant checkedAt,
      @Nullable Instant heartbeatAt,
      @Nullable Instant expiresAt,
      String basis) {}

  /** The watermark at the snapshot. */
  public record Watermark(@Nullable Instant value, String policy, long allowedLatenessMs) {}

  /** The window, and where it stands. */
  public record Window(Instant start, Instant end, WindowStatus status) {}

  /** Whether the watermark has passed the window. */
  public record Completeness(Completeness.Status status, String basis) {
    /** Settled once it has. */
    public enum Status {
      PROVISIONAL,
      SETTLED
    }
  }

  /** The window's latest revision, and what it replaced. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Revision(
      Revision.Status status,
      @Nullable String previousArtifactId,
      @Nullable String correctionId,
      @Nullable String reason) {
    /** What last changed it. */
    public enum Status {
      ORIGINAL,
      CORRECTED,
      BACKFILLED
    }
  }

  /** The tape, under its fingerprint. */
  public record Source(
      String id,
      String kind,
      String label,
      @Nullable Instant observedAt,
      String timezone,
      String granularity,
      FeedStatus.Status freshness,
      Completeness.Status completeness) {}

  static TimeFacts of(ExplainedWindow explained, Revision revision) {
    Event event = explained.event();
    WindowHistory window = explained.window();
    Policy policy = explained.experiment().policy();
    Instant happened = event == null ? null : Instant.ofEpochMilli(event.eventTimeMillis());
    Freshness freshness = freshness(explained);
    Completeness completeness =
        window.open()
            ? new Completeness(
                Completeness.Status.PROVISIONAL, "The watermark is short of the window's end.")
            : new Completeness(
                Completeness.Status.SETTLED, "The watermark has reached the window's end.");
    String rule =
        "The %s clock's frontier less a lag of %s"
            .formatted(Words.of(policy.clock()), policy.lagSetting());
    return new TimeFacts(
        new EventTime(explained.tape().layout().eventTimeField(), happened, ZONE, GRANULARITY),
        happened,
        event == null ? null : Instants.orNull(event.arrivalTimeMillis()),
        freshness,
        new Watermark(explained.watermark(), rule, policy.allowedLateness().toMillis()),
        new Window(window.start(), window.end(), window.status()),
        completeness,
        revision,
        List.of(
            new Source(
                explained.tape().fingerprint(),
                "stream",
                "A replayed tape",
                freshness.heartbeatAt(),
                ZONE,
                GRANULARITY,
                freshness.status(),
                completeness.status())));
  }

  private static Freshness freshness(ExplainedWindow explained) {
    FeedStatus feed = explained.feed();
    Instant now = explained.tape().snapshot();
    if (feed == null) {
      return new Freshness(
          FeedStatus.Status.UNKNOWN,
          null,
          null,
          null,
          "The tape has no arrival times to measure an age against.");
    }
    Long interval = feed.expectedIntervalMs();
    String name = "Feed " + Wording.name(feed.name());
    if (interval == null || feed.watermark() == null) {
      return new Freshness(
          feed.status(), now, feed.watermark(), null, name + " has too little history to judge.");
    }
    double limit =
        Math.min(
            explained.experiment().freshness().factor() * interval,
            (double) (Instants.LATEST - feed.watermark().toEpochMilli()));
    return new Freshness(
        feed.status(),
        now,
        feed.watermark(),
        feed.watermark().plusMillis((long) limit),
        "%s is expected every %s.".formatted(name, Durations.format(interval)));
  }
}
