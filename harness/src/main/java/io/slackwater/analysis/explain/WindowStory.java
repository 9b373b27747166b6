package io.slackwater.analysis.explain;

import io.slackwater.event.Event;
import io.slackwater.event.Role;
import io.slackwater.message.Words;
import io.slackwater.policy.Policy;
import io.slackwater.replay.TapeSummary;
import io.slackwater.replay.Trace;
import io.slackwater.time.Durations;
import io.slackwater.time.Instants;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One window's story in plain sentences: how it closed and changed, or what keeps it open. */
final class WindowStory {
  private final ExplainedWindow explained;
  private final WindowHistory window;
  private final Wording words;
  private final Policy policy;

  private WindowStory(ExplainedWindow explained) {
    this.explained = explained;
    this.window = explained.window();
    this.words = explained.words();
    this.policy = explained.experiment().policy();
  }

  static List<String> of(ExplainedWindow explained) {
    var story = new WindowStory(explained);
    var sentences = new ArrayList<>(explained.window().open() ? story.stillOpen() : story.closed());
    long lost = explained.window().lost();
    if (lost > 0) {
      sentences.add("It does not count %s that came late.".formatted(Words.count(lost, "event")));
    }
    return sentences;
  }

  private String title() {
    boolean summed = window.key() == null && explained.tape().layout().has(Role.KEY);
    return "The "
        + explained.name(window.start(), window.end())
        + (summed ? ", summed over keys," : "");
  }

  private List<String> closed() {
    var sentences = new ArrayList<String>();
    Trace.Rise closing = window.closing();
    if (closing == null) {
      sentences.add(title() + " was already behind the watermark when its first event came.");
    } else {
      Event mover = closing.mover();
      sentences.add(
          "%s closed%s when %s moved the watermark to %s."
              .formatted(
                  title(),
                  closing.nowMillis() == Instants.NONE
                      ? ""
                      : " at " + words.time(closing.nowMillis()) + ",",
                  mover == null ? "the arrival clock" : moved(mover, closing),
                  words.time(closing.watermark())));
    }
    Version first = window.versions().get(0);
    Version latest = window.latest();
    int changes = window.versions().size() - 1;
    if (changes == 0) {
      sentences.add(
          first.revision() == 0
              ? "It held no events, so it published nothing."
              : "It published " + totals(first) + ", and that stands.");
    } else if (explained.experiment().windows().merges()) {
      sentences.add("It stands at %s, in place of %s.".formatted(totals(latest), earlierResults()));
    } else {
      sentences.add(
          "It published %s, and %s since brought it to %s."
              .formatted(
                  first.revision() == 0 ? "nothing" : totals(first),
                  Words.count(changes, "revision") + (changes == 1 ? " has" : " have"),
                  totals(latest)));
    }
    return sentences;
  }

  /** An idle partition or a tick can release a time that an event had brought much earlier. */
  private static String moved(Event mover, Trace.Rise closing) {
    boolean atOnce = closing.nowMillis() == mover.arrivalTimeMillis();
    return (atOnce ? "" : "the time of ") + Wording.placed(mover);
  }

  private List<String> stillOpen() {
    var sentences = new ArrayList<String>();
    sentences.add("%s is still open, with %s so far.".formatted(title(), totals(window.latest())));
    if (window.versions().size() > 1) {
      sentences.add("When it closes it will replace " + earlierResults() + ".");
    }
    Instant watermark = explained.watermark();
    long closesAtMillis = window.end().toEpochMilli() - explained.closesEarlyByMillis();
    sentences.add(
        watermark == null
            ? "There is no watermark yet."
            : "The watermark is %s, and must rise by %s to close it."
                .formatted(
                    words.time(watermark),
                    Durations.format(closesAtMillis - watermark.toEpochMilli())));
    if (explained.holder() != null) {
      sentences.add(holding(explained.holder(), closesAtMillis + policy.lag().toMillis()));
    }
    return sentences;
  }

  private String holding(String holder, long neededMillis) {
    List<TapeSummary.Partition> spoken = explained.tape().partitions();
    long ready =
        spoken.stream().filter(each -> each.greatestEventTimeMillis() >= neededMillis).count();
    TapeSummary.Partition own =
        spoken.stream().filter(each -> each.name().equals(holder)).findFirst().orElse(null);
    String why =
        own == null
            ? "it has never spoken"
            : "its greatest event time is %s, and others have sent %s since it last spoke"
                .formatted(
                    words.time(own.greatestEventTimeMillis()),
                    Words.count(own.eventsSince(), "event"));
    String others =
        ready == 0 && spoken.size() > 1
            ? " No other partition has reached " + words.time(neededMillis) + " either."
            : "";
    return "Partition %s is holding it: %s.%s".formatted(Wording.name(holder), why, others);
  }

  private String earlierResults() {
    long published =
        window.versions().stream()
            .limit(window.versions().size() - 1L)
            .filter(each -> each.revision() > 0)
            .count();
    return published == 0 ? "no earlier result" : Words.count(published, "earlier result");
  }

  private static String totals(Version version) {
    return Wording.totals(version.count(), version.sum());
  }
}
