package io.slackwater.tape.order;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.slackwater.event.Event;
import io.slackwater.message.RunFailedException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A temporary file of sorted items, in blocks that each open with their length. */
final class RunFile {
  private static final int BLOCK_BYTES = 16 << 10;
  private static final int FIXED_BYTES = 7 * Long.BYTES + 6 * Integer.BYTES + 1;

  private RunFile() {}

  static void write(Sorter.Cursor items, Path file) {
    try (var out =
        new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), 1 << 16))) {
      ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
      for (Sorter.Item item = items.next(); item != null; item = items.next()) {
        Event event = item.event();
        byte[][] parts = {
          event.key().getBytes(UTF_8),
          event.partition().getBytes(UTF_8),
          event.source().getBytes(UTF_8),
          event.id().getBytes(UTF_8),
          event.value().unscaledValue().toByteArray()
        };
        int size = FIXED_BYTES;
        for (byte[] part : parts) {
          size += part.length;
        }
        if (size > block.remaining()) {
          flush(block, out);
          block = ByteBuffer.allocate(Math.max(size, BLOCK_BYTES));
        }
        put(item, parts, block);
      }
      flush(block, out);
      out.writeInt(-1);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  static Sorter.Cursor read(Path file) {
    try {
      return new Blocks(
          new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 64)));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  static void delete(Path file) {
    FileUtils.deleteQuietly(file.toFile());
  }

  private static void put(Sorter.Item item, byte[][] parts, ByteBuffer block) {
    Event event = item.event();
    block.putLong(item.major()).putLong(item.minor()).putLong(item.note());
    block.putLong(event.eventTimeMillis()).putLong(event.arrivalTimeMillis());
    block.putLong(event.recordedWatermarkMillis());
    for (byte[] part : parts) {
      block.putInt(part.length).put(part);
    }
    block
        .putInt(event.value().scale())
        .put((byte) (event.retraction() ? 1 : 0))
        .putLong(event.line());
  }

  private static void flush(ByteBuffer block, DataOutputStream out) throws IOException {
    out.writeInt(block.position());
    out.write(block.array(), block.arrayOffset(), block.position());
  }

  private static RunFailedException failure(IOException e) {
    return new RunFailedException(
        "Cannot sort the tape on disk: %s.\nChoose another place with JAVA_OPTS=-Djava.io.tmpdir=FOLDER."
            .formatted(e.getMessage()),
        e);
  }

  private static final class Blocks implements Sorter.Cursor {
    private final DataInputStream in;
    private ByteBuffer block = ByteBuffer.allocate(0);

    Blocks(DataInputStream in) {
      this.in = in;
    }

    @Override
    public Sorter.@Nullable Item next() {
      try {
        while (!block.hasRemaining()) {
          int length = in.readInt();
          if (length < 0) {
            return null;
          }
          block = ByteBuffer.allocate(length);
          in.readFully(block.array());
        }
      } catch (IOException e) {
        throw failure(e);
      }
      return new Sorter.Item(block.getLong(), block.getLong(), block.getLong(), event());
    }

    @Override
    public void close() {
      IOUtils.closeQuietly(in);
    }

    private Event event() {
      return new Event(
          block.getLong(),
          block.getLong(),
          block.getLong(),
          text(),
          text(),
          text(),
          text(),
          new BigDecimal(new BigInteger(part()), block.getInt()),
          block.get() == 1,
          0,
          block.getLong());
    }

    private String text() {
      return new String(part(), UTF_8);
    }

    private byte[] part() {
      byte[] part = new byte[block.getInt()];
      block.get(part);
      return part;
    }
  }
}
