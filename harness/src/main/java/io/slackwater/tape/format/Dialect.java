package io.slackwater.tape.format;

import io.slackwater.decode.Fields;
import io.slackwater.decode.RoleFields;
import java.util.List;
import java.util.function.BiFunction;

/**
 * How to read one file.
 *
 * @param parsers makes a parser that fills the given row, one for each thread
 * @param start how many bytes of titles and headers come before the records
 * @param columns the names of all its fields, if the file fixes them; numbers if it has no header
 * @param partitions the Kafka partitions that the file says exist
 */
public record Dialect(
    Framing framing,
    BiFunction<RoleFields, Fields, RecordParser> parsers,
    int start,
    List<String> columns,
    List<String> partitions,
    List<String> notices) {

  Dialect(Framing framing, BiFunction<RoleFields, Fields, RecordParser> parsers) {
    this(framing, parsers, 0, List.of(), List.of(), List.of());
  }
}
