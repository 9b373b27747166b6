package io.slackwater.freshness;

import io.slackwater.event.Event;
import io.slackwater.seam.Operator;
import io.slackwater.time.Instants;
import io.slackwater.window.Measure;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Gathers each feed's rises beside the source, and hands them on in batches. Sending every event to
 * the {@link FeedWatch} would cost a second shuffle.
 */
final class FeedRiseCollector<T> extends Operator<T, FeedRises> {
  private static final long serialVersionUID = 1L;
  private static final long REPORT_EVERY_MILLIS = 200;
  private static final int MOST_HELD = 100_000;

  private final FreshnessRule rule;
  private final Measure.EventOf<T> eventOf;
  private transient Map<String, Rises> rises;
  private transient int held;

  FeedRiseCollector(FreshnessRule rule, Measure.EventOf<T> eventOf) {
    this.rule = rule;
    this.eventOf = eventOf;
  }

  @Override
  public void open() throws Exception {
    super.open();
    rises = new HashMap<>();
    var unused =
        getProcessingTimeService()
            .scheduleWithFixedDelay(now -> report(), REPORT_EVERY_MILLIS, REPORT_EVERY_MILLIS);
  }

  @Override
  protected void onRecord(T record, long unused) {
    Event event = eventOf.event(record);
    long millis = event.eventTimeMillis();
    Rises feed = rises.computeIfAbsent(FreshnessRule.feedOf(event), name -> new Rises());
    // Against the wall clock too, since the arrival time may come from the same wrong clock.
    if (millis > feed.latestMillis
        && !rule.isFromTheFuture(millis, event.arrivalTimeMillis())
        && !rule.isFromTheFuture(millis, getProcessingTimeService().getCurrentProcessingTime())) {
      feed.latestMillis = millis;
      feed.times.add(millis);
    }
    if (++held == MOST_HELD) {
      report();
    }
  }

  // So that it has no state of its own to save.
  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    report();
  }

  @Override
  public void finish() {
    report();
  }

  private void report() {
    rises.forEach((name, feed) -> emit(new FeedRises(name, feed.times.build().toArray())));
    rises.clear();
    held = 0;
  }

  private static final class Rises {
    final LongStream.Builder times = LongStream.builder();
    long latestMillis = Instants.NONE;
  }
}
