package io.slackwater.tape.read;

import io.slackwater.decode.Decoded;
import io.slackwater.decode.Field;
import io.slackwater.decode.KafkaFields;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.decode.MessageDecoder;
import io.slackwater.decode.RoleFields;
import io.slackwater.decode.TextCache;
import io.slackwater.decode.json.JsonDecoder;
import io.slackwater.event.Event;
import io.slackwater.event.Role;
import io.slackwater.message.UnreadableException;
import io.slackwater.tape.format.DumpedMessage;
import io.slackwater.tape.format.RecordSource;
import io.slackwater.tape.format.TapeFile;
import io.slackwater.tape.guess.FirstFaults;
import io.slackwater.tape.guess.ReadPlan;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Decodes the blocks that one thread takes from one file. */
final class BlockDecoder {
  final RecordSource source;
  final RecordSource.Cursor cursor;
  private final TapeFile file;
  private final MessageDecoder decoder;
  private final Role[] awaited;
  private final Field[] awaitedFields;
  private final boolean keepRejects;
  private final boolean keepOriginals;
  private final boolean kafkaPartitions;
  private int lastSize;
  private long lastArrivalMillis = Long.MIN_VALUE;
  private @Nullable String lastPartition;

  BlockDecoder(TapeFile file, RecordSource source, Scan.Request request, TextCache texts) {
    ReadPlan plan = request.plan();
    this.file = file;
    this.source = source;
    this.decoder =
        new MessageDecoder(
            new RoleFields(plan.mapping()), JsonDecoder::new, texts, request.detail());
    this.cursor = source.cursor(decoder);
    this.awaited = plan.awaited().toArray(Role[]::new);
    this.awaitedFields = Arrays.stream(awaited).map(decoder::field).toArray(Field[]::new);
    this.keepRejects = request.settings().rejects() != null;
    this.keepOriginals = request.originals();
    this.kafkaPartitions = plan.fills(Role.PARTITION, KafkaFields.PARTITION);
  }

  /** The cursor's present block. */
  Batch decode() {
    var batch = new Batch(file, lastSize + lastSize / 8);
    batch.truncated = cursor.isTruncated();
    while (batch.fatal == null && cursor.next()) {
      decodeRecord(batch);
    }
    batch.lines = cursor.lines();
    lastSize = batch.events.size();
    return batch;
  }

  private void decodeRecord(Batch batch) {
    try {
      RecordSource.Found found = cursor.decode();
      if (found == RecordSource.Found.FIELDS) {
        add(decoder.event(0, cursor.line()), batch);
      } else if (found == RecordSource.Found.TOMBSTONE) {
        batch.tombstones++;
        skip(new Decoded.Tombstone(), batch);
      }
    } catch (UnreadableException e) {
      reject(cursor.explained(e), batch);
    }
  }

  private void add(Event event, Batch batch) {
    batch.arrivalsFall |= event.arrivalTimeMillis() < lastArrivalMillis;
    lastArrivalMillis = event.arrivalTimeMillis();
    batch.events.add(event);
    // The batches of one thread keep their order, so an earlier one has told of this partition.
    if (!event.partition().equals(lastPartition)) {
      lastPartition = event.partition();
      batch.partitions.add(lastPartition);
    }
    for (int i = 0; i < awaited.length; i++) {
      if (awaitedFields[i].isPresent()) {
        batch.awaitedFields.putIfAbsent(awaited[i], awaitedFields[i].field());
      }
    }
    DumpedMessage message = cursor.message();
    if (message != null) {
      batch.channels.add(((long) message.topic().hashCode() << Integer.SIZE) + message.partition());
      batch.offsets.add(message.offset());
      batch.topics.add(message.topic());
      batch.createTimes |= message.createTime();
      batch.lacksPartitions |= message.partition() < 0;
    }
    if (keepOriginals) {
      keep(new Decoded.Read(event), batch);
    }
  }

  private void reject(UnreadableException fault, Batch batch) {
    if (fault.stopsTape()) {
      batch.fatal = new Batch.Rejection(cursor.line(), fault, "");
      return;
    }
    batch.timesOutOfRange += fault.code() == UnreadableException.Code.TIME_OUT_OF_RANGE ? 1 : 0;
    // Only the first few are ever shown, and a block may hold a hundred thousand.
    boolean needed = keepRejects || batch.rejections.size() < FirstFaults.SHOWN;
    batch.rejections.add(
        needed
            ? new Batch.Rejection(cursor.line(), fault, keepRejects ? cursor.text() : "")
            : batch.rejections.get(0));
    skip(Decoded.Rejected.of(fault), batch);
  }

  private void skip(Decoded decoded, Batch batch) {
    DumpedMessage message = cursor.message();
    // A partition that holds no readable event still holds a job's watermark back.
    if (kafkaPartitions && message != null && message.partition() >= 0) {
      batch.partitions.add(Integer.toString(message.toKafka(false).partition()));
    }
    if (keepOriginals) {
      keep(decoded, batch);
    }
  }

  private void keep(Decoded decoded, Batch batch) {
    DumpedMessage dumped = cursor.message();
    KafkaMessage message =
        dumped != null
            ? dumped.toKafka(true)
            : KafkaMessage.ofFile(
                "", -1, decoded instanceof Decoded.Tombstone ? null : cursor.value());
    batch.originals.add(new Batch.Original(cursor.line(), message, decoded));
  }
}
