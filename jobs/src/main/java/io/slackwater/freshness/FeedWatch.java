package io.slackwater.freshness;

import io.slackwater.seam.Operator;
import io.slackwater.settings.Key;
import io.slackwater.time.Instants;
import io.slackwater.window.Measure;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies the freshness rule on processing time, so that it alarms when no event comes at all. It
 * reports each feed at a steady beat, and whenever its alarm changes.
 */
public final class FeedWatch extends Operator<FeedRises, FeedReport> {
  public static final Key BEAT =
      new Key(
          "freshness-beat", "DURATION", "How often each feed's status is written. Default: 30s.");
  static final int MOST_FEEDS = 10_000;

  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(FeedWatch.class);
  private static final long LONGEST_LOOK_MILLIS = 1000;

  private final FreshnessRule rule;
  private final long beatMillis;
  private transient ListState<SavedFeed> saved;
  private transient Map<String, WatchedFeed> feeds;
  private transient MetricGroup gauges;
  private transient Counter unwatched;
  private transient long nextBeatMillis;

  FeedWatch(FreshnessRule rule, Duration beat) {
    this.rule = rule;
    this.beatMillis = beat.toMillis();
  }

  /** The reports on the feeds of these events. */
  public static <T> DataStream<FeedReport> over(
      DataStream<T> events, Measure.EventOf<T> eventOf, FreshnessRule rule, Duration beat) {
    return events
        .transform(
            "Feed sightings",
            TypeInformation.of(FeedRises.class),
            new FeedRiseCollector<>(rule, eventOf))
        .setParallelism(events.getParallelism())
        .transform(
            "Feed freshness", TypeInformation.of(FeedReport.class), new FeedWatch(rule, beat))
        .uid("slackwater-freshness")
        .setParallelism(1);
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    saved =
        context
            .getOperatorStateStore()
            .getListState(new ListStateDescriptor<>("feeds", TypeInformation.of(SavedFeed.class)));
  }

  @Override
  public void open() throws Exception {
    super.open();
    gauges = getMetricGroup().addGroup("slackwater");
    unwatched = gauges.counter("unwatchedSightings");
    feeds = new ConcurrentHashMap<>();
    gauges.gauge("staleFeeds", () -> feeds.values().stream().filter(feed -> feed.alarm).count());
    for (SavedFeed feed : saved.get()) {
      // One that never spoke is watched only for as long as the job names it.
      if (feed.history().watermarkMillis != Instants.NONE
          || rule.cadences().containsKey(feed.name())) {
        watch(feed);
      }
    }
    rule.cadences().keySet().forEach(this::feedNamed);
    nextBeatMillis = nowMillis() + beatMillis;
    long lookMillis = Math.min(beatMillis, LONGEST_LOOK_MILLIS);
    var unused =
        getProcessingTimeService()
            .scheduleWithFixedDelay(scheduled -> look(), lookMillis, lookMillis);
  }

  @Override
  protected void onRecord(FeedRises rises, long unused) {
    String name = rises.feed();
    if (feeds.size() >= MOST_FEEDS && !feeds.containsKey(name)) {
      if (unwatched.getCount() == 0) {
        LOG.warn(
            "Freshness watches {} feeds, and leaves out the rest. Is source the right field?",
            MOST_FEEDS);
      }
      unwatched.inc();
      return;
    }
    FeedHistory history = feedNamed(name).history;
    for (long millis : rises.eventTimesMillis()) {
      history.observe(millis, FeedHistory.USUAL_GAPS);
    }
  }

  @Override
  public void finish() {
    nextBeatMillis = Long.MIN_VALUE;
    look();
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    saved.update(
        feeds.values().stream()
            .map(feed -> new SavedFeed(feed.name, feed.history, feed.alarm))
            .toList());
  }

  private void look() {
    long now = nowMillis();
    boolean beat = now >= nextBeatMillis;
    if (beat) {
      nextBeatMillis = now + beatMillis;
    }
    for (WatchedFeed feed : feeds.values()) {
      if (beat || feed.mayHaveChanged(now)) {
        FeedStatus status = rule.judge(feed.name, feed.history, now);
        boolean changed = status.alarm() != feed.alarm;
        feed.intervalMillis = status.expectedIntervalMs();
        feed.alarm = status.alarm();
        if (beat || changed) {
          emit(new FeedReport(status, now, changed));
        }
      }
    }
  }

  private WatchedFeed feedNamed(String name) {
    WatchedFeed feed = feeds.get(name);
    return feed != null ? feed : watch(new SavedFeed(name, new FeedHistory(), false));
  }

  private WatchedFeed watch(SavedFeed known) {
    var feed = new WatchedFeed(known);
    feeds.put(feed.name, feed);
    MetricGroup group = gauges.addGroup("feed", feed.name);
    group.gauge(
        "ageMs",
        () ->
            feed.history.watermarkMillis == Instants.NONE
                ? -1
                : Math.max(0, nowMillis() - feed.history.watermarkMillis));
    group.gauge("alarm", () -> feed.alarm ? 1 : 0);
    return feed;
  }

  private long nowMillis() {
    return getProcessingTimeService().getCurrentProcessingTime();
  }

  private final class WatchedFeed {
    final String name;
    final FeedHistory history;
    volatile boolean alarm;
    @Nullable Long intervalMillis;

    WatchedFeed(SavedFeed known) {
      name = known.name();
      history = known.history();
      alarm = known.alarm();
    }

    // Learning the interval sorts the history, so between beats the last one learned stands in. A
    // feed that has never spoken waits for the beat, which gives a new job time to read.
    boolean mayHaveChanged(long now) {
      return history.watermarkMillis != Instants.NONE
          && (intervalMillis == null
              || rule.judge(name, history.watermarkMillis, intervalMillis, null, now).alarm()
                  != alarm);
    }
  }
}
