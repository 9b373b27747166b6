package io.slackwater.analysis.explain;

import io.slackwater.event.Event;
import io.slackwater.freshness.FeedHistory;
import io.slackwater.freshness.FeedStatus;
import io.slackwater.freshness.FreshnessRule;
import io.slackwater.replay.FateCount;
import io.slackwater.replay.Fates;
import io.slackwater.replay.Trace;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hears a trace for a follower, and notes the event in question, its feed and the totals. */
final class SubjectTrace implements Trace {
  private final Follower follower;
  private final FreshnessRule rule;
  private final @Nullable Event subject;
  private final FateCount fates = new FateCount();
  private final FeedHistory feed = new FeedHistory();
  private final Map<String, Instant> taskWatermarks = new HashMap<>();
  private @Nullable Step step;

  SubjectTrace(Follower follower, FreshnessRule rule, @Nullable Event subject) {
    this.follower = follower;
    this.rule = rule;
    this.subject = subject;
  }

  @Override
  public void met(Step next) {
    Event event = next.event();
    if (subject != null && subject.position() == event.position()) {
      step = next;
    }
    boolean ofTheFeed = subject == null || subject.feed().equals(event.feed());
    if (ofTheFeed && !rule.isFromTheFuture(event.eventTimeMillis(), event.arrivalTimeMillis())) {
      feed.observe(event.eventTimeMillis(), FeedHistory.USUAL_GAPS);
    }
    fates.met(next);
    follower.met(next);
  }

  @Override
  public void rose(Rise rise) {
    taskWatermarks.put(rise.task(), rise.watermark());
    fates.rose(rise);
    follower.rose(rise);
  }

  Follower follower() {
    return follower;
  }

  /** Null if a window is in question, and no event. */
  @Nullable Step step() {
    return step;
  }

  Fates totals() {
    return fates.totals();
  }

  @Nullable Instant watermarkOf(String task) {
    return taskWatermarks.get(task);
  }

  /** The event's feed, or for a window the whole stream. */
  FeedStatus feedAt(long nowMillis) {
    return rule.judge(subject == null ? "all" : FreshnessRule.feedOf(subject), feed, nowMillis);
  }
}
