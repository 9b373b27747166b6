package io.slackwater.window;

import org.apache.flink.api.common.functions.AggregateFunction;

/** Runs the measure's aggregate, and keeps beside it what tells a correction from a closing. */
record PaneAggregate<T, A>(Measure<T, A> measure)
    implements AggregateFunction<Arrival<T>, Pane<A>, Pane<A>> {
  @Override
  public Pane<A> createAccumulator() {
    return new Pane<>(measure.aggregate().createAccumulator(), 0, Long.MIN_VALUE, null);
  }

  @Override
  public Pane<A> add(Arrival<T> arrival, Pane<A> pane) {
    boolean behindWatermark = arrival.eventTimeMillis() <= arrival.watermarkMillis();
    return new Pane<>(
        measure.aggregate().add(arrival.event(), pane.aggregate()),
        pane.events() + 1,
        arrival.watermarkMillis(),
        behindWatermark ? measure.cause().of(arrival.event()) : null);
  }

  @Override
  public Pane<A> getResult(Pane<A> pane) {
    return pane;
  }

  // The event that caused the merge is added next, and sets the last two fields.
  @Override
  public Pane<A> merge(Pane<A> one, Pane<A> other) {
    return new Pane<>(
        measure.aggregate().merge(one.aggregate(), other.aggregate()),
        one.events() + other.events(),
        Long.MIN_VALUE,
        null);
  }
}
