package io.slackwater.files;

import static java.util.Objects.requireNonNull;

import io.slackwater.message.RunFailedException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOFunction;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * Records that are written once and then read any number of times. They are held in blocks that
 * each open with their length: in memory at first, and in a temporary file once they outgrow it.
 */
public final class Spool implements AutoCloseable {
  private final int blockBytes;
  private final int mostInMemory;
  private final DataOutputSerializer block = new DataOutputSerializer(1 << 10);
  private final ByteArrayOutputStream memory = new ByteArrayOutputStream(0);
  private OutputStream out = memory;
  private @Nullable Scratch folder;

  public Spool() {
    this(128 << 10, 4 << 20);
  }

  public Spool(int blockBytes, int mostInMemory) {
    this.blockBytes = blockBytes;
    this.mostInMemory = mostInMemory;
  }

  /** Appends what {@code record} writes: whole records, since a block may end after it. */
  public void add(IOConsumer<DataOutputView> record) {
    try {
      record.accept(block);
      if (block.length() >= blockBytes) {
        endBlock(false);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public Reader read() {
    try {
      endBlock(false);
      return new Reader(
          folder == null
              ? new ByteArrayInputStream(memory.toByteArray())
              : Files.newInputStream(file()));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** A file of all the records, for a {@link Reader} elsewhere. */
  public Path file() {
    try {
      endBlock(true);
      return requireNonNull(folder).path().resolve("spool");
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(out);
    if (folder != null) {
      folder.close();
    }
  }

  private void endBlock(boolean onDisk) throws IOException {
    if (folder == null && (onDisk || memory.size() + block.length() > mostInMemory)) {
      folder = Scratch.folder();
      out = Files.newOutputStream(folder.path().resolve("spool"));
      memory.writeTo(out);
      memory.reset();
    }
    if (block.length() > 0) {
      out.write(ByteBuffer.allocate(Integer.BYTES).putInt(block.length()).array());
      out.write(block.getSharedBuffer(), 0, block.length());
      block.clear();
    }
  }

  /** For any temporary file that fails. */
  public static RunFailedException failure(IOException e) {
    return new RunFailedException(
        "Cannot keep a temporary copy of the tape: %s.\nChoose another place with JAVA_OPTS=-Djava.io.tmpdir=FOLDER."
            .formatted(e.getMessage()),
        e);
  }

  /** One pass over a spool's bytes. */
  public static final class Reader implements Closeable {
    private final InputStream in;
    private byte[] bytes = {};
    private final DataInputDeserializer block = new DataInputDeserializer(new byte[0]);

    public Reader(InputStream in) {
      this.in = in;
    }

    /** Null at the end. The parser takes one record or more, up to the end of their block. */
    public <T> @Nullable T next(IOFunction<DataInputDeserializer, T> parser) {
      try {
        return block.available() > 0 || nextBlock() ? parser.apply(block) : null;
      } catch (IOException e) {
        throw failure(e);
      }
    }

    @Override
    public void close() {
      IOUtils.closeQuietly(in);
    }

    private boolean nextBlock() throws IOException {
      byte[] header = in.readNBytes(Integer.BYTES);
      if (header.length > 0) {
        int length = ByteBuffer.wrap(header).getInt();
        bytes = length > bytes.length ? new byte[length] : bytes;
        IOUtils.readFully(in, bytes, 0, length);
        block.setBuffer(bytes, 0, length);
      }
      return header.length > 0;
    }
  }
}
