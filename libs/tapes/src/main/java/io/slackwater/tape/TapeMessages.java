package io.slackwater.tape;

import io.slackwater.decode.Encoding;
import io.slackwater.decode.FieldMapping;
import io.slackwater.decode.field.StoredTypes;
import io.slackwater.event.Role;
import io.slackwater.files.Spool;
import io.slackwater.incoming.Incoming;
import io.slackwater.message.BadInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeutils.TypeSerializer;

/**
 * A tape's records with their original content, in replay order.
 *
 * @param events how many of the records are events
 */
public record TapeMessages(
    Spool spool,
    Layout layout,
    long events,
    Provenance provenance,
    Values values,
    StoredSize storedSize)
    implements AutoCloseable {

  /**
   * How the records' values are written.
   *
   * @param areMessages whether they are as a topic held them
   * @param areRows whether the reader made them, as JSON, from a table's rows
   * @param encoding turns them into JSON, given the schemas that the tape or the settings have
   * @param storedTypes those of a table's own schema
   */
  public record Values(
      boolean areMessages, boolean areRows, Encoding encoding, StoredTypes storedTypes) {}

  /** Whether a line is enough to find a record by. */
  public boolean isOneFile() {
    return provenance.files().size() == 1 && !Files.isDirectory(Path.of(provenance.files().get(0)));
  }

  public static TypeSerializer<Incoming> serializer() {
    return Incoming.TYPE.createSerializer(new ExecutionConfig().getSerializerConfig());
  }

  /** Refuses a tape that lacks the field that a clock follows. */
  public void require(Role role) {
    if (!layout.has(role)) {
      throw new BadInputException(
          "This clock follows a field that the tape lacks. Name it with "
              + FieldMapping.keyOf(role).flag()
              + ", or use --clock event.");
    }
  }

  /** Hands on each record, for as long as {@code action} answers true. */
  public void forEachWhile(Predicate<Incoming> action) {
    TypeSerializer<Incoming> serializer = serializer();
    try (Spool.Reader records = spool.read()) {
      Incoming record = records.next(serializer::deserialize);
      while (record != null && action.test(record)) {
        record = records.next(serializer::deserialize);
      }
    }
  }

  @Override
  public void close() {
    spool.close();
  }
}
