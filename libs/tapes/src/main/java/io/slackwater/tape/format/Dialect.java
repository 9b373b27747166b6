package io.slackwater.tape.format;

import io.slackwater.decode.MessageDecoder;
import io.slackwater.decode.field.StoredTypes;
import io.slackwater.tape.StoredSize;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to read one file.
 *
 * @param firstLine the line on which its records start
 * @param columns the names of its top-level fields, if it fixes them; numbers if it has no header
 * @param partitions the Kafka partitions that the file says exist
 * @param schemas those that it stores itself
 * @param storedSize that which it says its records had in Kafka
 * @param envelope the members that wrap each message, if it is an export of messages
 */
public record Dialect(
    RecordSource.Opener opener,
    long firstLine,
    List<String> columns,
    StoredTypes storedTypes,
    List<KafkaPlace> partitions,
    @Nullable StoredSchemas schemas,
    @Nullable StoredSize storedSize,
    List<String> envelope,
    List<String> notices) {
  Dialect withNotice(String notice) {
    return new Dialect(
        opener,
        firstLine,
        columns,
        storedTypes,
        partitions,
        schemas,
        storedSize,
        envelope,
        Stream.concat(notices.stream(), Stream.of(notice)).toList());
  }

  Dialect withPartition(KafkaPlace place) {
    return new Dialect(
        opener,
        firstLine,
        columns,
        storedTypes,
        List.of(place),
        schemas,
        storedSize,
        envelope,
        notices);
  }

  /** Text with no header. */
  static Dialect of(Framing framing, Function<MessageDecoder, RecordParser> parsers) {
    return ofColumns(TextSource.opener(framing, 0, parsers), List.of(), StoredTypes.NONE);
  }

  static Dialect ofColumns(
      RecordSource.Opener opener, List<String> columns, StoredTypes storedTypes) {
    return new Dialect(
        opener, 1, columns, storedTypes, List.of(), null, null, List.of(), List.of());
  }
}
