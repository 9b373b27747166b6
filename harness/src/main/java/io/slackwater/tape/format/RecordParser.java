package io.slackwater.tape.format;

import io.slackwater.message.UnreadableException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Takes the wanted fields from one record at a time. */
public interface RecordParser {
  /** What a record was. */
  enum Found {
    FIELDS,
    TOMBSTONE,
    /** Padding, such as a repeated header. */
    NOTHING
  }

  /**
   * Fills the row from a record that is not blank.
   *
   * @param ended whether a line end followed; if not, the file may have been cut off here
   */
  Found parse(byte[] bytes, int from, int to, boolean ended) throws UnreadableException;

  /** Called if the record just parsed is its file's last. */
  default void checkLast() throws UnreadableException {}

  /** The envelope of the record just parsed, if it is from Kafka. Its value may be unreadable. */
  default @Nullable DumpedMessage message() {
    return null;
  }

  /** A record's content as JSON, or as it stands if it is unreadable. */
  default byte[] content(byte[] bytes, int from, int to) {
    return Arrays.copyOfRange(bytes, from, to);
  }
}
