package io.slackwater.tape.format;

import io.slackwater.decode.MessageDecoder;
import java.util.List;
import java.util.function.Function;

/**
 * How to read one file.
 *
 * @param firstLine the line on which its records start
 * @param columns the names of all its fields, if the file fixes them; numbers if it has no header
 * @param partitions the Kafka partitions that the file says exist
 */
public record Dialect(
    RecordSource.Opener opener,
    long firstLine,
    List<String> columns,
    List<String> partitions,
    List<String> notices) {
  /** Text with no header. */
  static Dialect of(
      Framing framing, Function<MessageDecoder, RecordParser> parsers, List<String> partitions) {
    return new Dialect(TextSource.opener(framing, 0, parsers), 1, List.of(), partitions, List.of());
  }
}
