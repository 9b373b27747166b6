package io.slackwater.analysis.explain;

import static java.util.Objects.requireNonNull;

import io.slackwater.analysis.Document;
import io.slackwater.analysis.PolicyView;
import io.slackwater.analysis.Stall;
import io.slackwater.event.Event;
import io.slackwater.ledger.Kind;
import io.slackwater.replay.Rules;
import io.slackwater.replay.TapeSummary;
import io.slackwater.replay.Trace;
import io.slackwater.replay.WindowStatus;
import io.slackwater.time.Instants;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code explain} found. The fields about an event are null if a window was asked for.
 *
 * @param fate in the event's earliest window, where it fared worst
 * @param neededLagMs to be accepted in all its windows
 * @param watermark the one that the event met; for a window, the one at the snapshot
 * @param movedBy the event that had moved the watermark there; for a window, the one that closed it
 * @param placements the event's fate in each of its windows, earliest first
 */
public record Explanation(
    String schema,
    TapeSummary tape,
    Rules rules,
    PolicyView policy,
    @Nullable Stall stall,
    @Nullable EventView event,
    Trace.@Nullable Fate fate,
    boolean partlyLate,
    @Nullable Long neededLagMs,
    @Nullable Instant watermark,
    @Nullable EventView movedBy,
    List<PlacementView> placements,
    WindowView window,
    List<String> story,
    List<String> windowStory,
    TimeState timeState)
    implements Document {
  /** An event. A field that the tape lacks is null. */
  public record EventView(
      @Nullable String id,
      long line,
      Instant eventTime,
      @Nullable Instant arrivalTime,
      String key,
      @Nullable String partition,
      @Nullable String source,
      boolean retraction) {
    static @Nullable EventView of(@Nullable Event event) {
      return event == null
          ? null
          : new EventView(
              orNull(event.id()),
              event.line(),
              Instant.ofEpochMilli(event.eventTimeMillis()),
              Instants.orNull(event.arrivalTimeMillis()),
              event.key(),
              orNull(event.partition()),
              orNull(event.source()),
              event.retraction());
    }

    private static @Nullable String orNull(String text) {
      return text.isEmpty() ? null : text;
    }
  }

  /** The event's fate in one window. */
  public record PlacementView(
      Instant start, Instant end, Trace.Fate fate, long neededLagMs, boolean backfilled) {
    static PlacementView of(Trace.Placement placement) {
      return new PlacementView(
          Instant.ofEpochMilli(placement.startMillis()),
          Instant.ofEpochMilli(placement.endMillis()),
          placement.fate(),
          placement.neededLagMillis(),
          placement.backfilled());
    }
  }

  /**
   * The window at the snapshot.
   *
   * @param key null if it is summed over keys
   * @param lost late events that it does not count
   * @param closedAt on the arrival clock
   * @param heldBy the partition that keeps it open
   */
  public record WindowView(
      Instant start,
      Instant end,
      WindowStatus status,
      @Nullable String key,
      long count,
      @Nullable BigDecimal sum,
      long lost,
      @Nullable Instant closedAt,
      @Nullable String heldBy,
      List<RevisionView> revisions) {
    static WindowView of(ExplainedWindow explained) {
      WindowHistory window = explained.window();
      return new WindowView(
          window.start(),
          window.end(),
          window.status(),
          window.key(),
          window.latest().count(),
          window.latest().sum(),
          window.lost(),
          window.closing() == null ? null : Instants.orNull(window.closing().nowMillis()),
          window.open() ? explained.holder() : null,
          window.versions().stream()
              .filter(version -> version.revision() > 0)
              .map(RevisionView::of)
              .toList());
    }
  }

  /**
   * One publication. For a session, the bounds are those that it had then.
   *
   * @param publishedAt on the arrival clock
   */
  public record RevisionView(
      Instant start,
      Instant end,
      long revision,
      Kind kind,
      long count,
      @Nullable BigDecimal sum,
      @Nullable Instant publishedAt,
      @Nullable EventView cause) {
    static RevisionView of(Version version) {
      return new RevisionView(
          version.start(),
          version.end(),
          version.revision(),
          requireNonNull(version.kind()),
          version.count(),
          version.sum(),
          Instants.orNull(version.atMillis()),
          EventView.of(version.cause()));
    }
  }
}
