package io.slackwater.tape.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.slackwater.message.BadInputException;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** A file's text: unpacked, without a byte-order mark, and recoded to UTF-8 if it was UTF-16. */
final class Unpacked implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int MAGIC_BYTES = 8;

  private final String name;
  private final InputStream text;
  private boolean truncated;

  Unpacked(String name, InputStream raw) throws IOException {
    this.name = name;
    try {
      this.text = recoded(unpacked(new PushbackInputStream(raw, MAGIC_BYTES)));
    } catch (IOException | RuntimeException e) {
      raw.close();
      throw e;
    }
  }

  InputStream text() {
    return text;
  }

  /** Whether the compressed data broke off. Known at the end. */
  boolean isTruncated() {
    return truncated;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  private InputStream unpacked(PushbackInputStream raw) throws IOException {
    String magic = peek(raw);
    try {
      if (magic.startsWith("1f8b")) {
        return endingAtTruncation(
            new GZIPInputStream(new AlwaysAvailableStream(raw), BUFFER_BYTES));
      }
    } catch (EOFException | ZipException e) {
      throw damaged(e);
    }
    // The second is a skippable frame, with which pzstd opens.
    boolean zstd = magic.startsWith("28b52ffd") || magic.startsWith("502a4d18");
    return zstd ? endingAtTruncation(new ZstdInputStreamNoFinalizer(raw)) : raw;
  }

  private static InputStream recoded(InputStream bytes) throws IOException {
    var in = new PushbackInputStream(bytes, MAGIC_BYTES);
    String magic = peek(in);
    if (magic.startsWith("efbbbf")) {
      in.skipNBytes(3);
      return in;
    }
    Charset wide = wideCharset(magic);
    return wide == null
        ? in
        : ReaderInputStream.builder()
            .setReader(new InputStreamReader(in, wide))
            .setCharset(UTF_8)
            .get();
  }

  private static @Nullable Charset wideCharset(String magic) {
    if (magic.startsWith("fffe0000") || magic.startsWith("0000feff")) {
      return Charset.forName("UTF-32");
    }
    if (magic.startsWith("fffe") || magic.startsWith("feff")) {
      return StandardCharsets.UTF_16;
    }
    if (magic.matches("(?:(?:[2-7].|0[9ad])00){4}")) {
      return StandardCharsets.UTF_16LE;
    }
    return magic.matches("(?:00(?:[2-7].|0[9ad])){4}") ? StandardCharsets.UTF_16BE : null;
  }

  private static String peek(PushbackInputStream in) throws IOException {
    byte[] magic = in.readNBytes(MAGIC_BYTES);
    in.unread(magic);
    return HexFormat.of().formatHex(magic);
  }

  private BadInputException damaged(IOException e) {
    String cause = Objects.requireNonNullElse(e.getMessage(), "it ends too soon");
    return new BadInputException(name + " cannot be unpacked (" + cause + "). Copy it again.", e);
  }

  /** Ends where compressed data breaks off, so that what came before can still be read. */
  private InputStream endingAtTruncation(InputStream unpacking) {
    return new ProxyInputStream(unpacking) {
      @Override
      protected void handleIOException(IOException e) throws IOException {
        truncated |=
            e instanceof EOFException
                || (e instanceof ZstdIOException
                    && String.valueOf(e.getMessage()).contains("Truncated"));
        if (!truncated && (e instanceof ZipException || e instanceof ZstdIOException)) {
          throw damaged(e);
        } else if (!truncated) {
          throw e;
        }
      }
    };
  }

  /**
   * GZIPInputStream looks for another member only if bytes are available, as in a pipe they may not
   * be.
   */
  private static final class AlwaysAvailableStream extends FilterInputStream {
    AlwaysAvailableStream(InputStream in) {
      super(in);
    }

    @Override
    public int available() {
      return 1;
    }
  }
}
