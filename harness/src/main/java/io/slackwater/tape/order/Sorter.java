package io.slackwater.tape.order;

import io.slackwater.event.Event;
import io.slackwater.files.Scratch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sorts events stably by two numbers, on disk once they outgrow their share of the heap. */
public final class Sorter implements AutoCloseable {
  /** An event and its place in the order. {@code note} only travels with it. */
  public record Item(long major, long minor, long note, Event event) {}

  private static final Comparator<Item> ORDER =
      (one, other) ->
          one.major() != other.major()
              ? Long.compare(one.major(), other.major())
              : Long.compare(one.minor(), other.minor());
  private static final int ITEM_BYTES = 280;
  private static final int MOST_RUNS = 200;

  private final long budgetBytes;
  private final List<Item> held = new ArrayList<>();
  private final List<Path> runs = new ArrayList<>();
  private long heldBytes;
  private int runsMade;
  private @Nullable Scratch folder;

  public Sorter(long budgetBytes) {
    this.budgetBytes = budgetBytes;
  }

  public static long usualBudget() {
    return Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 8);
  }

  public void add(Item item) {
    Event event = item.event();
    held.add(item);
    heldBytes +=
        ITEM_BYTES + 2L * (event.id().length() + event.key().length() + event.source().length());
    if (heldBytes > budgetBytes) {
      spill();
    }
  }

  /** All that was added, in order. It can be read any number of times. */
  public Cursor read() {
    if (!runs.isEmpty() && !held.isEmpty()) {
      spill();
    }
    held.sort(ORDER);
    return runs.isEmpty() ? cursorOver(held) : new Merge(runs);
  }

  @Override
  public void close() {
    held.clear();
    if (folder != null) {
      folder.close();
    }
  }

  private void spill() {
    held.sort(ORDER);
    runs.add(write(cursorOver(held)));
    held.clear();
    heldBytes = 0;
    if (runs.size() == MOST_RUNS) {
      Path merged = write(new Merge(runs));
      runs.forEach(RunFile::delete);
      runs.clear();
      runs.add(merged);
    }
  }

  private Path write(Cursor items) {
    if (folder == null) {
      folder = Scratch.folder();
    }
    Path run = folder.path().resolve("run-" + runsMade++);
    try (items) {
      RunFile.write(items, run);
    }
    return run;
  }

  private static Cursor cursorOver(List<Item> items) {
    Iterator<Item> rest = items.iterator();
    return () -> rest.hasNext() ? rest.next() : null;
  }

  /** Items one after another. */
  public interface Cursor extends AutoCloseable {
    /** Null at the end. */
    @Nullable Item next();

    @Override
    default void close() {}
  }

  /** Of equal items, the one from the earlier run comes first. */
  private static final class Merge implements Cursor {
    private record Next(Item item, int run) {}

    private final List<Cursor> runs;
    private final PriorityQueue<Next> queue =
        new PriorityQueue<>(Comparator.comparing(Next::item, ORDER).thenComparingInt(Next::run));

    Merge(List<Path> files) {
      this.runs = files.stream().map(RunFile::read).toList();
      IntStream.range(0, runs.size()).forEach(this::advance);
    }

    @Override
    public @Nullable Item next() {
      Next least = queue.poll();
      if (least == null) {
        return null;
      }
      advance(least.run());
      return least.item();
    }

    @Override
    public void close() {
      runs.forEach(Cursor::close);
    }

    private void advance(int run) {
      Item item = runs.get(run).next();
      if (item != null) {
        queue.add(new Next(item, run));
      }
    }
  }
}
