package io.slackwater.tape.read;

import static io.slackwater.event.EventCodec.readNumber;
import static io.slackwater.event.EventCodec.writeNumber;
import static java.util.Objects.requireNonNull;

import io.slackwater.decode.Decoded;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.files.Spool;
import io.slackwater.incoming.Incoming;
import io.slackwater.tape.TapeMessages;
import io.slackwater.tape.order.ArrivalSorter;
import io.slackwater.time.Instants;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * Keeps a tape's records in file order until it is known whether they need sorting. A record that
 * is no event stays behind the event that it followed.
 */
final class OriginalSorter implements AutoCloseable {
  private final TypeSerializer<Incoming> serializer = TapeMessages.serializer();
  private final Spool sortKeys = new Spool();
  private Spool inFileOrder = new Spool();

  // That of the latest event. A record that is no event is sorted by it too.
  private SortKey latest = SortKey.FIRST;
  private SortKey written = SortKey.FIRST;

  private record SortKey(long arrivalMillis, long channel, long offset) {
    static final SortKey FIRST = new SortKey(Long.MIN_VALUE, ArrivalSorter.NO_CHANNEL, 0);

    // As its difference from the key before, which is mostly small.
    void writeAfter(SortKey before, DataOutput out) throws IOException {
      writeNumber(arrivalMillis - before.arrivalMillis, out);
      writeNumber(channel - before.channel, out);
      writeNumber(offset - before.offset, out);
    }

    SortKey readNext(DataInput in) throws IOException {
      return new SortKey(
          arrivalMillis + readNumber(in), channel + readNumber(in), offset + readNumber(in));
    }
  }

  void add(Batch batch) {
    String file = String.valueOf(batch.file.input().path().getFileName());
    int event = 0;
    for (Batch.Original original : batch.originals) {

      Decoded decoded = original.decoded();
      if (decoded instanceof Decoded.Read read && read.event().eventTimeMillis() != Instants.NONE) {
        // The batch's own event, whose arrival time may have been filled in since.
        decoded = new Decoded.Read(batch.events.get(event), read.lacksValue());
        latest = new SortKey(batch.orderMillis(event), batch.channel(event), batch.offset(event++));
      }
      if (original.message() == null) {
        continue;
      }
      KafkaMessage message = placed(original.message(), file, batch.firstLine + original.line());
      Incoming incoming = Incoming.of(message, decoded);
      inFileOrder.add(out -> serializer.serialize(incoming, out));
      sortKeys.add(out -> latest.writeAfter(written, out));
      written = latest;
    }
  }

  /** The caller closes what it gets. */
  Spool drain(boolean needsSorting) {
    Spool spool = needsSorting ? new Spool() : inFileOrder;
    if (!needsSorting) {
      inFileOrder = new Spool();
      return spool;
    }
    var encoded = new DataOutputSerializer(1 << 10);
    try (var sorter = new ArrivalSorter();
        Spool.Reader records = inFileOrder.read();
        Spool.Reader keys = sortKeys.read()) {
      for (SortKey key = SortKey.FIRST; (key = keys.next(key::readNext)) != null; ) {
        encoded.clear();
        sorter.add(
            requireNonNull(
                records.next(
                    in -> {
                      serializer.copy(in, encoded);
                      return encoded.getCopyOfBuffer();
                    })),
            key.arrivalMillis(),
            key.channel(),
            key.offset());
      }
      sorter.drainTo(spool);
    }
    return spool;
  }

  @Override
  public void close() {
    inFileOrder.close();
    sortKeys.close();
  }

  // What a dump leaves out, the file's name and the line stand in for.
  private static KafkaMessage placed(KafkaMessage message, String file, long line) {
    return new KafkaMessage(
        message.topic().isEmpty() ? file : message.topic(),
        message.partition(),
        message.offset() < 0 ? line : message.offset(),
        message.timestampMillis(),
        message.key(),
        message.value(),
        message.headers());
  }
}
