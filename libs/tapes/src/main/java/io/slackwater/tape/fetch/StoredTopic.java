package io.slackwater.tape.fetch;

import static java.util.Objects.requireNonNull;

import io.slackwater.files.Scratch;
import io.slackwater.files.Spool;
import io.slackwater.time.Instants;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.DataOutputView;

/**
 * Records by partition, as a topic holds them. They are in one temporary file, in blocks that are
 * each of one partition, so memory does not grow with the tape.
 */
public final class StoredTopic implements AutoCloseable {
  private static final int BUFFER_BYTES = 8 << 20;
  private static final int MOST_BLOCK_BYTES = 64 << 10;

  private final Scratch folder = Scratch.folder();
  private final Map<String, Partition> partitions = new HashMap<>();
  private final RandomAccessFile file;

  private record Block(long position, int length) {}

  private static final class Partition {
    final DataOutputSerializer open = new DataOutputSerializer(256);
    final List<Block> blocks = new ArrayList<>();
    long records;
  }

  public StoredTopic() {
    try {
      file = new RandomAccessFile(folder.path().resolve("topic").toFile(), "rw");
    } catch (IOException e) {
      throw Spool.failure(e);
    }
  }

  /** {@code eventMillis} may be {@link Instants#NONE}. */
  public void add(String name, long eventMillis, IOConsumer<DataOutputView> record) {
    Partition partition = partitions.computeIfAbsent(name, first -> new Partition());
    DataOutputSerializer open = partition.open;
    partition.records++;
    try {
      open.writeLong(eventMillis);
      record.accept(open);
      if (open.length() >= Math.min(MOST_BLOCK_BYTES, BUFFER_BYTES / partitions.size())) {
        partition.blocks.add(new Block(file.getFilePointer(), open.length()));
        file.write(open.getSharedBuffer(), 0, open.length());
        open.clear();
      }
    } catch (IOException e) {
      throw Spool.failure(e);
    }
  }

  long recordsOf(String name) {
    Partition partition = partitions.get(name);
    return partition == null ? 0 : partition.records;
  }

  /** Call it after the last {@link #add}. */
  Cursor read(String name) {
    return new Cursor(requireNonNull(partitions.get(name)));
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(file);
    folder.close();
  }

  /** One pass over a partition. */
  final class Cursor {
    private final Partition partition;
    private final DataInputDeserializer block = new DataInputDeserializer(new byte[0]);
    private int next;

    private Cursor(Partition partition) {
      this.partition = partition;
    }

    /** Stands at the next record's event time, which its bytes follow. */
    DataInputDeserializer next() throws IOException {
      if (block.available() == 0) {
        block.setBuffer(
            next < partition.blocks.size()
                ? load(partition.blocks.get(next++))
                : partition.open.getCopyOfBuffer());
      }
      return block;
    }
  }

  private synchronized byte[] load(Block stored) throws IOException {
    byte[] bytes = new byte[stored.length()];
    file.seek(stored.position());
    file.readFully(bytes);
    return bytes;
  }
}
