package io.slackwater.tape.format;

import io.slackwater.decode.MessageDecoder;
import io.slackwater.message.UnreadableException;
import java.io.InputStream;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One open file. It comes in blocks of records, which threads take in turn and decode together. */
public interface RecordSource extends AutoCloseable {
  /** As many as one record may fill. A compressed file can hold terabytes of blank lines. */
  int MOST_BLANK_BLOCKS = TextSource.MOST_RECORD_BYTES / Chunk.USUAL_BYTES;

  String TOO_BLANK = "over 16 MB with no record, which is the limit.";

  /** A cursor for one thread, which fills this decoder's fields. */
  Cursor cursor(MessageDecoder decoder);

  @Override
  void close();

  /** Opens a file of a known format. Its stored bytes pass through {@code watcher}. */
  interface Opener {
    RecordSource open(InputFile file, UnaryOperator<InputStream> watcher);
  }

  /** What a record was. */
  enum Found {
    FIELDS,
    TOMBSTONE,
    /** Padding, such as a repeated header. */
    NOTHING
  }

  /** Steps through the blocks that it takes. */
  interface Cursor {
    /** Takes the file's next block, if there is one. Only one thread may be in here at a time. */
    boolean nextBlock();

    /** Whether the block takes so much memory that no other should be taken meanwhile. */
    boolean isOversize();

    /** Whether the file breaks off after this block. */
    boolean isTruncated();

    /** Moves to the block's next record, if there is one. */
    boolean next();

    Found decode() throws UnreadableException;

    /** A fault of the record or of its fields, with what the file shows of the cause. */
    UnreadableException explained(UnreadableException fault);

    /** Where the record starts, counted from the block's first line, which is 0. */
    int line();

    /** How many lines of the block have been passed. */
    int lines();

    /** The message that the record just decoded describes, even if its value is unreadable. */
    @Nullable DumpedMessage message();

    /** The record as a value that production can decode, or as it stands if it is unreadable. */
    byte[] value();

    /** The record as people would read it. */
    String text();
  }
}
