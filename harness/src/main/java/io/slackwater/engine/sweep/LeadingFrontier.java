package io.slackwater.engine.sweep;

import io.slackwater.event.Event;
import io.slackwater.policy.Clock;

/** The arrival and recorded clocks, which an event moves before it meets them. */
final class LeadingFrontier extends Frontier {
  private final boolean followsArrivals;

  LeadingFrontier(Clock clock, Listener listener) {
    super(listener);
    this.followsArrivals = clock == Clock.ARRIVAL;
  }

  @Override
  public void before(Event event, long nowMillis) {
    raise(followsArrivals ? nowMillis : event.recordedWatermarkMillis(), event, nowMillis);
  }

  @Override
  public void after(Event event, long nowMillis) {}

  @Override
  public void runTo(long nowMillis) {
    if (followsArrivals) {
      raise(nowMillis, null, nowMillis);
    }
  }
}
