package io.slackwater.tape.format;

import io.slackwater.decode.MessageDecoder;
import io.slackwater.decode.json.JsonBytes;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.message.RunFailedException;
import io.slackwater.message.UnreadableException;
import io.slackwater.tape.format.RecordSource.Cursor;
import io.slackwater.tape.format.RecordSource.Found;
import java.io.IOException;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A file that is read by position, and whose records have numbers in place of lines. Damage to it
 * ends the command, since nothing after it can be trusted.
 */
abstract class BinarySource implements RecordSource {
  private final InputFile file;

  BinarySource(InputFile file) {
    this.file = file;
  }

  /** Runs a library's code, which may throw anything at damaged bytes. */
  final <T extends @Nullable Object> T guarded(IOSupplier<T> reading) {
    return guarded(file, reading);
  }

  static <T extends @Nullable Object> T guarded(InputFile file, IOSupplier<T> reading) {
    try {
      return reading.get();
    } catch (BadInputException | RunFailedException e) {
      throw e;
    } catch (JsonBytes.PastLimitException e) {
      throw new BadInputException(
          "%s has a record that cannot be read: %s.\nExport it without its largest fields."
              .formatted(file.name(), e.getMessage()),
          e);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      // A damaged length asks for gigabytes. Avro has no type for its own limit, a share of the
      // heap.
      if (e instanceof OutOfMemoryError
          || String.valueOf(e.getMessage()).startsWith("Buffer size")) {
        throw new BadInputException(
            file.name()
                + " is damaged, or has a block too large for Java's memory.\nCopy it again, or try JAVA_OPTS=-Xmx4g.");
      }
      throw new BadInputException(
          "%s is damaged or cut off: %s.\nCopy it again, or wait until it has been written."
              .formatted(file.name(), Printable.cause(e, 100)),
          e);
    }
  }

  /** Counts a block's records. */
  abstract class RowCursor implements Cursor {
    private int rows;
    private int row;

    /** Takes the next block, and returns how many records it has; 0 at the end of the file. */
    abstract int take() throws IOException;

    @Override
    public boolean nextBlock() {
      row = -1;
      rows = guarded(this::take);
      return rows > 0;
    }

    @Override
    public boolean next() {
      return ++row < rows;
    }

    @Override
    public int line() {
      return row;
    }

    @Override
    public int lines() {
      return rows;
    }

    @Override
    public byte[] text() {
      return value();
    }
  }

  /** For records that are turned into JSON. */
  abstract class JsonCursor extends RowCursor {
    private final MessageDecoder decoder;
    private byte[] json = {};

    /** The size of the present block. */
    long blockBytes;

    JsonCursor(MessageDecoder decoder) {
      this.decoder = decoder;
    }

    /** The present record. It is asked for once. */
    abstract byte[] read() throws IOException;

    @Override
    public boolean isOversize() {
      return decoder.roles().mapping().unnest().isPresent() && blockBytes > 2 * Chunk.USUAL_BYTES;
    }

    @Override
    public Found decode() throws UnreadableException {
      json = guarded(this::read);
      decoder.values().decode(json, 0, json.length);
      return Found.FIELDS;
    }

    @Override
    public byte[] value() {
      return json;
    }
  }
}
