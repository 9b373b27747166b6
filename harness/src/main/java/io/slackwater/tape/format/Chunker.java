package io.slackwater.tape.format;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;

/** Cuts one file into chunks of whole records. */
public final class Chunker implements AutoCloseable {
  public static final int MOST_RECORD_BYTES = 16 << 20;
  public static final String TOO_LONG =
      "this record is over 16 MB, which is the limit.\nIs a quote or a brace left open, or is --input-format needed?";

  private static final int LINE_END_BYTES = 2;

  private final TapeFile file;
  private final InputStream raw;
  private final Unpacked unpacked;
  private byte[] carried = {};
  private boolean ended;

  /** Every byte of the file passes through {@code watcher}'s stream. */
  public Chunker(TapeFile file, UnaryOperator<InputStream> watcher) {
    this.file = file;
    try {
      this.raw = watcher.apply(file.input().open());
      this.unpacked = new Unpacked(file.input().name(), CloseShieldInputStream.wrap(raw));
      IOUtils.skipFully(unpacked.text(), file.dialect().start());
    } catch (IOException e) {
      throw file.input().cannotRead(e);
    }
  }

  /** Returns false at the end of the file. */
  public boolean fill(Chunk chunk) {
    if (ended) {
      return false;
    }
    try {
      read(chunk);
      chunk.last = ended;
      return true;
    } catch (IOException e) {
      throw file.input().cannotRead(e);
    }
  }

  private void read(Chunk chunk) throws IOException {
    int filled = carried.length;
    if (filled >= chunk.capacity()) {
      chunk.resize(filled + Chunk.USUAL_BYTES);
    }
    System.arraycopy(carried, 0, chunk.bytes, 0, filled);
    chunk.broken = Chunk.Break.NONE;
    while (true) {
      filled += unpacked.text().readNBytes(chunk.bytes, filled, chunk.capacity() - filled);
      if (filled < chunk.capacity()) {
        ended = true;
        chunk.length = filled;
        chunk.broken = unpacked.isTruncated() ? Chunk.Break.TRUNCATED : Chunk.Break.NONE;
        // Whatever trails the compressed data belongs in the fingerprint too.
        IOUtils.consume(raw);
        return;
      }
      chunk.length = file.dialect().framing().lastEnd(chunk.bytes, filled);
      if (chunk.length > 0) {
        carried = Arrays.copyOfRange(chunk.bytes, chunk.length, filled);
        return;
      }
      if (filled >= MOST_RECORD_BYTES + LINE_END_BYTES) {
        ended = true;
        chunk.broken = Chunk.Break.RECORD_TOO_LONG;
        return;
      }
      int grown = filled * 2 < MOST_RECORD_BYTES ? filled * 2 : MOST_RECORD_BYTES + LINE_END_BYTES;
      chunk.resize(grown);
    }
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(unpacked::close, raw);
  }
}
