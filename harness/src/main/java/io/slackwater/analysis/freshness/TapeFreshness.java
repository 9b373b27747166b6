package io.slackwater.analysis.freshness;

import static java.util.Objects.requireNonNull;

import io.slackwater.analysis.IdScope;
import io.slackwater.analysis.SeenIds;
import io.slackwater.event.Event;
import io.slackwater.freshness.FeedHistory;
import io.slackwater.freshness.FeedStatus;
import io.slackwater.freshness.FreshnessRule;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Words;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Rules;
import io.slackwater.replay.Survey;
import io.slackwater.replay.Surveyed;
import io.slackwater.replay.TapeSummary;
import io.slackwater.tape.Tape;
import io.slackwater.time.Instants;
import io.slackwater.window.Tumbling;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Judges each feed of a tape as of one moment, and audits its rows. */
public final class TapeFreshness {

  /** Shared among the feeds, so that their histories fill at most 16 MB. */
  private static final int MOST_GAPS = 2_000_000;

  private static final long STALE_WITHOUT_HISTORY_MILLIS = 300_000;

  private final FreshnessRule rule;
  private final long nowMillis;
  private final int gapsKept;
  private final SeenIds ids;
  private final Map<String, Feed> feeds = new HashMap<>();
  private final RowAudit.Lister delayed = new RowAudit.Lister();
  private final RowAudit.Lister restamped = new RowAudit.Lister();
  private final RowAudit.Lister future = new RowAudit.Lister();
  private long afterNow;

  private record Feed(FeedHistory history, double staleAfterMillis) {}

  private record Outline(long endMillis, IdScope ids) {}

  private TapeFreshness(FreshnessRule rule, TapeSummary tape, SeenIds ids, long nowMillis) {
    this.rule = rule;
    this.nowMillis = nowMillis;
    this.ids = ids;
    this.gapsKept = Math.min(FeedHistory.USUAL_GAPS, MOST_GAPS / tape.feeds().size());
    for (TapeSummary.Feed feed : tape.feeds()) {
      Long interval = feed.expectedIntervalMs();
      feeds.put(
          feed.name(),
          new Feed(
              new FeedHistory(),
              interval == null ? STALE_WITHOUT_HISTORY_MILLIS : rule.factor() * interval));
    }
  }

  /** As of {@code now}, or if that is empty, of the tape's end. */
  public static Freshness judge(Tape tape, FreshnessRule rule, Optional<Instant> now) {
    Surveyed<Outline> first = outline(tape, rule);
    TapeSummary summary = first.tape();
    if (summary.feeds().size() > TapeSummary.MOST_FEEDS) {
      throw new BadInputException(
          "The tape has over %s feeds, which is the limit. Name a coarser field with --source, or give --source none."
              .formatted(Words.number(TapeSummary.MOST_FEEDS)));
    }
    long nowMillis = now.map(Instant::toEpochMilli).orElse(first.value().endMillis());
    return tape.play(
        Tape.Ids.KEEP,
        reading -> {
          var pass = new TapeFreshness(rule, summary, first.value().ids().memory(), nowMillis);
          for (Event event = reading.next(); event != null; event = reading.next()) {
            pass.observe(event);
          }
          return pass.verdict(summary);
        });
  }

  private static Surveyed<Outline> outline(Tape tape, FreshnessRule rule) {
    // A survey takes an experiment, but no window or policy has a say in what it sums up.
    var experiment =
        new Experiment(
            Tumbling.of(Duration.ofDays(1)), Rules.FLINK, List.of(), Instants.NONE, true, rule);
    return Survey.play(
        tape,
        Tape.Ids.KEEP,
        experiment,
        survey -> {
          var end = new TapeEnd();
          var ids = new IdScope();
          for (Event event = survey.next(); event != null; event = survey.next()) {
            end.add(event);
            ids.sample(event);
          }
          return new Outline(end.millis(), ids);
        });
  }

  private void observe(Event event) {
    long happened = event.eventTimeMillis();
    long arrived = event.arrivalTimeMillis();
    boolean timed = arrived != Instants.NONE && arrived != happened;
    if (timed && arrived > nowMillis) {
      afterNow++;
      return;
    }
    long seenMillis = timed ? arrived : nowMillis;
    if (rule.isFromTheFuture(happened, seenMillis)) {
      future.add(event, happened - seenMillis);
      return;
    }
    Feed feed = requireNonNull(feeds.get(FreshnessRule.feedOf(event)));
    feed.history().observe(happened, gapsKept);
    // A retraction carries the time of what it takes back, so it is old by nature.
    if (timed && !event.retraction() && arrived - happened > feed.staleAfterMillis()) {
      delayed.add(event, arrived - happened);
    }
    long before = ids.note(event);
    if (before != Instants.NONE && happened > before) {
      restamped.add(event, happened - before);
    }
  }

  private Freshness verdict(TapeSummary tape) {
    List<FeedStatus> judged =
        feeds.entrySet().stream()
            .map(each -> rule.judge(each.getKey(), each.getValue().history(), nowMillis))
            .toList();
    var audit =
        new RowAudit(delayed.listing(), restamped.listing(), future.listing(), !ids.forgotSome());
    return Freshness.of(tape, null, nowMillis, rule, afterNow, judged, audit);
  }
}
