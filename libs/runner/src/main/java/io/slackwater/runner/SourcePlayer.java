package io.slackwater.runner;

import static java.util.Objects.requireNonNull;

import io.slackwater.rows.Origin;
import io.slackwater.rows.TapeRecord;
import io.slackwater.runner.seam.Tracing;
import io.slackwater.time.Instants;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gives one source's records to its readers, in one run. */
final class SourcePlayer<T> implements AutoCloseable {
  final SourceRecords<T> records;
  private final SharedSums sums;
  private final Watermarking<T> watermarking;
  private final Runner.Sinks sinks;
  private final Tracing tracing;
  private final InPlay inPlay = InPlay.here();
  private final SourceRecords<T>.Cursor cursor;
  private final Map<String, Assignment> assignments = new HashMap<>();
  // For a bounded source, each reader by the number of its last record.
  private final NavigableMap<Long, List<Integer>> endings = new TreeMap<>();
  private SourceRecords.@Nullable Entry next;

  /** Who reads a partition, and its name beyond its source. */
  private record Assignment(int reader, String channel) {}

  SourcePlayer(
      SourceRecords<T> records,
      SharedSums sums,
      Watermarking<T> watermarking,
      Runner.Sinks sinks,
      Tracing tracing) {
    this.records = records;
    this.sums = sums;
    this.watermarking = watermarking;
    this.sinks = sinks;
    this.tracing = tracing;
    watermarking.sums = sums;
    List<List<String>> hands = records.hands();
    for (int reader = 0; reader < hands.size(); reader++) {
      long last = 0;
      for (String partition : hands.get(reader)) {
        assignments.put(partition, new Assignment(reader, channelOf(partition)));
        last = Math.max(last, records.lastRecordOf(partition));
      }
      if (records.setup.bounded()) {
        endings.computeIfAbsent(last, first -> new ArrayList<>()).add(reader);
      }
    }
    this.cursor = records.read();
    moveOn();
  }

  boolean hasNext() {
    return next != null;
  }

  SourceRecords.Entry next() {
    return requireNonNull(next);
  }

  /** That of the next entry. */
  String channel() {
    return requireNonNull(assignments.get(next().partition())).channel();
  }

  String channelOf(String partition) {
    return records.source.node() + "/" + partition;
  }

  void endSpentReaders() {
    while (!endings.isEmpty() && endings.firstKey() <= watermarking.records()) {
      endings.pollFirstEntry().getValue().forEach(watermarking::end);
    }
  }

  /** Passes over at most so many records that nothing in the job needs, and says how many. */
  int skip(int most) {
    int count = Math.min(most, sums.needlessFrom(watermarking.records()));
    if (count > 0) {
      watermarking.skip(count);
      cursor.skip(count - 1);
      moveOn();
    }
    return count;
  }

  /** Takes an entry that is no record. */
  void keepActive() {
    watermarking.keepActive(next().partition());
    moveOn();
  }

  void send(Silence.Moment now) throws IOException {
    SourceRecords.Entry entry = next();
    T value = cursor.valueOf(entry);
    inPlay.startRecord(records.name, entry.place());
    sinks.stamped(records.source, value, entry.timestampMillis());
    inPlay.sums = sums;
    inPlay.number = watermarking.records();
    if (sums.sends(inPlay.number)) {
      var record = new TapeRecord(records.name, entry.place());
      tracing.start(new Origin(record, now.records(), entry.source(), entry.timestampMillis()));
    }
    try {
      watermarking.send(
          requireNonNull(assignments.get(entry.partition())).reader(),
          value,
          entry.timestampMillis(),
          entry.partition(),
          now);
    } catch (RuntimeException e) {
      if (entry.timestampMillis() != Instants.NONE || records.newestMillis() == Instants.NONE) {
        throw e;
      }
      // The runs that follow meet it too, and in the tape's order.
      if (!sums.isOpen()) {
        records.rejections.add(entry.place(), "it has no event time, and the job fails on it", e);
      }
    }
    tracing.carry(List.of());
    moveOn();
  }

  @Override
  public void close() {
    cursor.close();
  }

  private void moveOn() {
    next = sums.endsAt(watermarking.records()) ? null : cursor.next();
  }
}
