package io.slackwater.tape.read;

import io.slackwater.event.Event;
import io.slackwater.tape.Layout;
import io.slackwater.tape.Reading;
import io.slackwater.tape.Tape;
import io.slackwater.tape.order.ArrivalOrder;
import io.slackwater.tape.order.Sorter;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A tape's events, put into arrival order. */
public final class SortedEvents implements AutoCloseable {
  private final Sorter byArrival = new Sorter(Sorter.usualBudget());
  private long count;
  private boolean dump;

  /** Reads the census to its end. Events that arrived together keep their order. */
  public void addAll(CheckedScan census) {
    // A dump's partitions are first put into the order of their offsets, which they seldom lack.
    try (var byOffset = new Sorter(Sorter.usualBudget())) {
      for (Batch batch = census.next(); batch != null; batch = census.next()) {
        dump |= batch.isDump();
        for (int i = 0; i < batch.events.size(); i++, count++) {
          Event parsed = batch.events.get(i);
          Event event = Batch.placed(parsed, parsed.id(), 0, batch.firstLine);
          if (batch.isDump()) {
            byOffset.add(
                new Sorter.Item(batch.channels.getLong(i), batch.offsets.getLong(i), count, event));
          } else {
            byArrival.add(new Sorter.Item(event.arrivalTimeMillis(), count, 0, event));
          }
        }
      }
      mergePartitions(byOffset);
    }
  }

  public String notice() {
    return dump
        ? "The dump is not in arrival order, so its partitions were merged by arrival time, each in the order of its offsets. --order file keeps the file's order."
        : "The tape is not in arrival order, so it was sorted. --order file keeps the file's order.";
  }

  public <R> R play(
      Layout layout, Tape.Ids ids, DoubleConsumer progress, Function<Reading, R> pass) {
    try (Sorter.Cursor items = byArrival.read()) {
      var reading =
          new GuardedReading(layout) {
            @Override
            @Nullable Event read(long position) {
              Sorter.Item item = items.next();
              if (position % 4096 == 0) {
                progress.accept((double) position / count);
              }
              return item == null ? null : placed(item.event(), position, ids);
            }
          };
      return reading.feed(pass);
    }
  }

  @Override
  public void close() {
    byArrival.close();
  }

  private void mergePartitions(Sorter byOffset) {
    var order = new ArrivalOrder();
    var latestInFile = new Long2LongOpenHashMap();
    try (Sorter.Cursor items = byOffset.read()) {
      for (Sorter.Item item = items.next(); item != null; item = items.next()) {
        long channel = item.major();
        // Neither number falls within a partition, so a stable sort cannot reorder it.
        long tieBreak = Math.max(item.note(), latestInFile.get(channel));
        latestInFile.put(channel, tieBreak);
        long time = order.timeOf(channel, item.event().arrivalTimeMillis());
        byArrival.add(new Sorter.Item(time, tieBreak, 0, item.event()));
      }
    }
  }

  private static Event placed(Event event, long position, Tape.Ids ids) {
    return Batch.placed(event, ids == Tape.Ids.KEEP ? event.id() : "", position, 0);
  }
}
