package io.slackwater.tape.fetch;

import io.slackwater.tape.backlog.Fetching;
import io.slackwater.time.Instants;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One task of a Kafka source, which takes a fetch from each of its partitions in turn. */
final class Reader {
  /** The poll that is being handled, two in Flink's queue, and one that waits for room there. */
  private static final int MOST_POLLS = 4;

  final int topic;
  final Fetching fetching;
  final List<Split> splits;

  /**
   * What it last told the coordinator, which is nothing until each of its partitions has spoken.
   */
  long reportedMillis = Instants.NONE;

  /** The watermark beyond which a partition is paused; null until the coordinator has said. */
  @Nullable Long allowedMillis;

  /** Whether the record that it last took was the last of a poll. */
  boolean endedAPoll;

  private final Deque<Poll> polls = new ArrayDeque<>();
  private long watermarkMillis = Instants.NONE;
  private int turn;

  /** Where a partition's last fetch is cut is chance, so it takes as long as a full one. */
  private long lingering;

  /** A partition that is being read. */
  static final class Split {
    final String name;
    final StoredTopic.Cursor cursor;
    final long firstMillis;
    long unread;
    long greatestMillis = Instants.NONE;
    boolean paused;
    private long unpolled;
    private long leftOfFetch;
    private long lackedByLastFetch;
    private long watermarkMillis = Instants.NONE;

    Split(String name, StoredTopic stored) throws IOException {
      this.name = name;
      this.cursor = stored.read(name);
      this.firstMillis = stored.read(name).next().readLong();
      this.unread = stored.recordsOf(name);
      this.unpolled = unread;
    }

    /** How far it has got in event time. */
    long reachMillis() {
      return Math.max(firstMillis, greatestMillis);
    }
  }

  private static final class Poll {
    final Split split;
    long left;

    Poll(Split split, long left) {
      this.split = split;
      this.left = left;
    }
  }

  /**
   * The order is Kafka's to choose. The sparsest partition gets furthest, so it costs most as the
   * first.
   */
  Reader(int topic, Fetching fetching, List<Split> splits) {
    this.topic = topic;
    this.fetching = fetching;
    splits.stream()
        .filter(split -> split.unread > fetching.fetchRecords())
        .forEach(
            split ->
                split.lackedByLastFetch = Math.floorMod(-split.unread, fetching.fetchRecords()));
    this.splits = splits.stream().sorted(Comparator.comparingLong(split -> split.unread)).toList();
    poll();
  }

  /** The partition of its next record; null if it has to wait, or is done. */
  @Nullable Split take() {
    if (!isBusy()) {
      return null;
    }
    Poll first = polls.element();
    if (lingering > 0) {
      lingering--;
      return null;
    }
    lingering = --first.split.unread == 0 ? first.split.lackedByLastFetch : 0;
    endedAPoll = --first.left == 0;
    if (endedAPoll) {
      polls.remove();
      poll();
    }
    return first.split;
  }

  boolean isBusy() {
    return !polls.isEmpty() && !isAhead(watermarkMillis);
  }

  /** Emits watermarks. A partition that has caught up holds nothing back. */
  void tick() {
    splits.forEach(split -> split.watermarkMillis = split.greatestMillis);
    watermarkMillis =
        unfinished().mapToLong(split -> split.watermarkMillis).min().orElse(Long.MAX_VALUE);
  }

  void report() {
    reportedMillis = watermarkMillis;
  }

  /** As in SourceOperator.checkSplitWatermarkAlignment. Polls that are queued still come. */
  void align() {
    splits.forEach(split -> split.paused = isAhead(split.watermarkMillis));
    poll();
  }

  Stream<Split> unfinished() {
    return splits.stream().filter(split -> split.unread > 0);
  }

  private boolean isAhead(long millis) {
    return allowedMillis != null && millis > allowedMillis;
  }

  private void poll() {
    for (int passed = 0; polls.size() < MOST_POLLS && passed < splits.size(); ) {
      Split split = splits.get(turn);
      if (split.paused || split.unpolled == 0) {
        passed++;
      } else {
        split.leftOfFetch =
            split.leftOfFetch == 0
                ? Math.min(fetching.fetchRecords(), split.unpolled)
                : split.leftOfFetch;
        long count = Math.min(fetching.pollRecords(), split.leftOfFetch);
        polls.add(new Poll(split, count));
        split.unpolled -= count;
        split.leftOfFetch -= count;
        passed = 0;
      }
      turn = split.paused || split.leftOfFetch == 0 ? (turn + 1) % splits.size() : turn;
    }
  }
}
