package io.slackwater.tape.read;

import io.slackwater.decode.EventMaker;
import io.slackwater.decode.Field;
import io.slackwater.decode.KafkaFields;
import io.slackwater.decode.RoleFields;
import io.slackwater.decode.TextCache;
import io.slackwater.event.Event;
import io.slackwater.event.Role;
import io.slackwater.message.UnreadableException;
import io.slackwater.tape.Tape;
import io.slackwater.tape.format.Chunk;
import io.slackwater.tape.format.Chunker;
import io.slackwater.tape.format.DumpedMessage;
import io.slackwater.tape.format.RecordParser;
import io.slackwater.tape.format.TapeFile;
import io.slackwater.tape.format.TextRecords;
import io.slackwater.tape.guess.ReadPlan;
import io.slackwater.time.Timestamps;

/** Parses one file's chunks into batches, on one thread. */
final class ChunkParser {
  private final TapeFile file;
  private final TextRecords records;
  private final EventMaker maker;
  private final Role[] awaited;
  private final boolean keepRejects;
  private final boolean kafkaPartitions;
  private int lastSize;

  ChunkParser(TapeFile file, ReadPlan plan, Tape.Ids ids, TextCache texts) {
    this.file = file;
    this.records = new TextRecords(file, new RoleFields(plan.mapping()));
    this.maker = new EventMaker(plan.mapping(), records.row(), texts, ids == Tape.Ids.KEEP);
    this.awaited = plan.awaited().toArray(Role[]::new);
    this.keepRejects = plan.settings().rejects() != null;
    this.kafkaPartitions = plan.fills(Role.PARTITION, KafkaFields.PARTITION);
  }

  TapeFile file() {
    return file;
  }

  Batch parse(Chunk chunk) {
    var batch = new Batch(file, lastSize + lastSize / 8);
    batch.truncated = chunk.broken == Chunk.Break.TRUNCATED;
    if (chunk.broken == Chunk.Break.RECORD_TOO_LONG) {
      batch.fatal = new Rejection(0, Chunker.TOO_LONG, "");
    }
    records.start(chunk);
    while (batch.fatal == null && records.next()) {
      parseRecord(batch);
    }
    batch.lines = records.linesPassed();
    lastSize = batch.events.size();
    return batch;
  }

  private void parseRecord(Batch batch) {
    try {
      RecordParser.Found found = records.parse();
      if (found == RecordParser.Found.FIELDS) {
        add(maker.make(0, records.line()), batch);
      } else if (found == RecordParser.Found.TOMBSTONE) {
        batch.tombstones++;
        noteSilentPartition(batch);
      }
    } catch (UnreadableException e) {
      reject(e, batch);
      noteSilentPartition(batch);
    }
  }

  private void add(Event event, Batch batch) {
    batch.events.add(event);
    batch.partitions.add(event.partition());
    for (Role role : awaited) {
      Field cell = RoleFields.cell(records.row(), role);
      if (cell.isPresent()) {
        batch.awaitedFields.putIfAbsent(role, cell.field());
      }
    }
    DumpedMessage message = records.message();
    if (message != null) {
      batch.channels.add(((long) message.topic().hashCode() << Integer.SIZE) + message.partition());
      batch.offsets.add(message.offset());
      batch.topics.add(message.topic());
      batch.createTimes |= message.hasCreateTime();
      batch.lacksPartitions |= message.partition() < 0;
    }
  }

  private void reject(UnreadableException e, Batch batch) {
    if (e.stopsTape()) {
      batch.fatal = new Rejection(records.line(), e.reason(), "");
      return;
    }
    batch.timesOutOfRange += e.reason().endsWith(Timestamps.OUT_OF_RANGE) ? 1 : 0;
    // Only the first few are ever shown, and a chunk may hold a hundred thousand.
    boolean needed = keepRejects || batch.rejections.size() < Rejects.SHOWN;
    batch.rejections.add(
        needed
            ? new Rejection(records.line(), records.reason(e), keepRejects ? records.text() : "")
            : batch.rejections.get(0));
  }

  // A partition that holds no readable event still holds a job's watermark back.
  private void noteSilentPartition(Batch batch) {
    DumpedMessage message = records.message();
    if (kafkaPartitions && message != null && message.partition() >= 0) {
      batch.partitions.add(Integer.toString(message.partition()));
    }
  }
}
