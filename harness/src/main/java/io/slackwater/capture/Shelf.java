package io.slackwater.capture;

import io.slackwater.decode.Decoded;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.event.Event;
import io.slackwater.input.Incoming;
import io.slackwater.message.BadInputException;
import io.slackwater.tape.Layout;
import io.slackwater.tape.Reading;
import io.slackwater.tape.TapeRecord;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * Holds a tape's records on disk, and finds each by its event. A record that is no event stays
 * behind the event that it followed. The index takes about 50 bytes of memory for each event.
 */
final class Shelf implements AutoCloseable {
  private static final int NONE = -1;

  private final Path file;
  private final OutputStream out;
  private final DataOutputSerializer buffer = new DataOutputSerializer(1024);
  private final TypeSerializer<Incoming> serializer = StoredRecords.serializer();
  private final LongArrayList starts = new LongArrayList();
  private final LongArrayList marks = new LongArrayList();
  private long size;

  Shelf(Path file) throws IOException {
    this.file = file;
    this.out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16);
  }

  void add(TapeRecord record) {
    if (record.decoded() instanceof Decoded.Read read) {
      starts.add(size);
      marks.add(markOf(read.event()));
    }
    try {
      buffer.clear();
      serializer.serialize(Incoming.of(placed(record), record.decoded()), buffer);
      out.write(buffer.getSharedBuffer(), 0, buffer.length());
      size += buffer.length();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  int events() {
    return starts.size();
  }

  /** Writes the records to {@code target} as the reading meets their events. Returns its layout. */
  Layout copyInOrderOf(Reading reading, Path target) {
    var firstWithMark = new Long2IntOpenHashMap(events());
    firstWithMark.defaultReturnValue(NONE);
    int[] nextWithMark = new int[events()];
    for (int index = events() - 1; index >= 0; index--) {
      nextWithMark[index] = firstWithMark.put(marks.getLong(index), index);
    }
    try (var from = new RandomAccessFile(file.toFile(), "r");
        var to = new BufferedOutputStream(Files.newOutputStream(target), 1 << 16)) {
      out.flush();
      copy(from, 0, startOf(0), to);
      for (Event event = reading.next(); event != null; event = reading.next()) {
        int index = firstWithMark.get(markOf(event));
        if (index == NONE) {
          throw new BadInputException(
              "The tape changed while it was being read. Use a copy of it.");
        }
        firstWithMark.put(markOf(event), nextWithMark[index]);
        copy(from, startOf(index), startOf(index + 1), to);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return reading.layout();
  }

  @Override
  public void close() throws IOException {
    out.close();
    Files.delete(file);
  }

  private long startOf(int index) {
    return index < events() ? starts.getLong(index) : size;
  }

  private void copy(RandomAccessFile from, long start, long end, OutputStream to)
      throws IOException {
    from.seek(start);
    for (long left = end - start; left > 0; ) {
      byte[] bytes = new byte[(int) Math.min(left, 1 << 16)];
      from.readFully(bytes);
      to.write(bytes);
      left -= bytes.length;
    }
  }

  // A line alone will not do: a JSON array can have every record on one.
  private static long markOf(Event event) {
    long mark = HashCommon.murmurHash3(event.line()) + event.eventTimeMillis();
    mark = HashCommon.murmurHash3(mark) + event.arrivalTimeMillis();
    return HashCommon.murmurHash3(mark) + event.partition().hashCode();
  }

  /**
   * A record that never was in Kafka takes its file's name for a topic, and its line for an offset.
   */
  private static KafkaMessage placed(TapeRecord record) {
    KafkaMessage message = record.message();
    return new KafkaMessage(
        message.topic().isEmpty() ? new File(record.file()).getName() : message.topic(),
        message.partition(),
        message.offset() < 0 ? record.line() : message.offset(),
        message.timestampMillis(),
        message.key(),
        message.value(),
        message.headers());
  }
}
