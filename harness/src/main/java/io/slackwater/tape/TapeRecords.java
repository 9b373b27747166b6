package io.slackwater.tape;

import io.slackwater.event.Decoded;
import io.slackwater.event.FieldMapping;
import io.slackwater.event.KafkaMessage;
import io.slackwater.event.field.EventMaker;
import io.slackwater.event.field.RoleFields;
import io.slackwater.event.field.TextCache;
import io.slackwater.message.UnreadableException;
import io.slackwater.tape.format.DumpedMessage;
import io.slackwater.tape.format.RecordParser;
import io.slackwater.time.Instants;
import java.util.List;
import java.util.function.Consumer;

/** Reads a file's records together with their content. */
final class TapeRecords {
  private TapeRecords() {}

  static void read(TapeFile file, FieldMapping mapping, Consumer<TapeRecord> consumer) {
    var texts = new TextCache();
    Records.visit(
        file,
        new RoleFields(mapping),
        (record, line) -> {
          Decoded decoded;
          try {
            RecordParser.Found found = record.parse();
            if (found == RecordParser.Found.NOTHING) {
              return true;
            }
            decoded =
                found == RecordParser.Found.TOMBSTONE
                    ? new Decoded.Tombstone()
                    : new Decoded.Read(
                        new EventMaker(mapping, record.row(), texts, true).make(0, line));
          } catch (UnreadableException e) {
            if (e.stopsTape()) {
              throw Messages.refusal(file.at(line) + ": " + e.reason());
            }
            decoded = new Decoded.Rejected(record.reason(e).replace('\n', ' '));
          }
          consumer.accept(
              new TapeRecord(file.input().given(), line, message(record, decoded), decoded));
          return true;
        });
  }

  private static KafkaMessage message(Records record, Decoded decoded) {
    DumpedMessage dumped = record.message();
    if (dumped != null) {
      return dumped.copy();
    }
    byte[] value = decoded instanceof Decoded.Tombstone ? null : record.content();
    return new KafkaMessage("", -1, -1, Instants.NONE, null, value, List.of());
  }
}
