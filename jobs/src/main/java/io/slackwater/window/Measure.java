package io.slackwater.window;

import io.slackwater.event.Event;
import java.io.Serializable;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;

/**
 * What to group events by, and what to work out for each group and window.
 *
 * @param aggregate must implement {@code merge}, which backfill and sessions use; its accumulator
 *     is what is published
 * @param cause names an event in the correction that it causes
 * @param <T> the event
 * @param <A> the aggregate
 */
public record Measure<T, A>(
    KeySelector<T, String> key,
    AggregateFunction<T, A, A> aggregate,
    TypeInformation<A> aggregateType,
    CauseOf<T> cause)
    implements Serializable {
  /** A measure whose corrections do not name their event. */
  public static <T, A> Measure<T, A> of(
      KeySelector<T, String> key,
      AggregateFunction<T, A, A> aggregate,
      TypeInformation<A> aggregateType) {
    return new Measure<>(key, aggregate, aggregateType, event -> Cause.UNNAMED);
  }

  /** Count and sum by key, for any record that holds an {@link Event}. */
  public static <T> Measure<T, Totals> countAndSum(EventOf<T> eventOf) {
    return new Measure<>(
        record -> eventOf.event(record).key(),
        new CountAndSum<>(eventOf),
        Types.POJO(Totals.class),
        record -> Cause.of(eventOf.event(record)));
  }

  /** Names an event. */
  public interface CauseOf<T> extends Serializable {
    Cause of(T event);
  }

  /** Finds the event in a record. */
  public interface EventOf<T> extends Serializable {
    Event event(T record);
  }

  private record CountAndSum<T>(EventOf<T> eventOf)
      implements AggregateFunction<T, Totals, Totals> {
    @Override
    public Totals createAccumulator() {
      return Totals.NONE;
    }

    @Override
    public Totals add(T record, Totals totals) {
      return totals.plus(eventOf.event(record));
    }

    @Override
    public Totals getResult(Totals totals) {
      return totals;
    }

    @Override
    public Totals merge(Totals one, Totals other) {
      return one.plus(other);
    }
  }
}
