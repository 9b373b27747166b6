package io.slackwater.tape.read;

import io.slackwater.decode.Decoded;
import io.slackwater.decode.EventMaker;
import io.slackwater.decode.FieldMapping;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.decode.RoleFields;
import io.slackwater.decode.TextCache;
import io.slackwater.message.UnreadableException;
import io.slackwater.tape.Notices;
import io.slackwater.tape.TapeRecord;
import io.slackwater.tape.format.DumpedMessage;
import io.slackwater.tape.format.RecordParser;
import io.slackwater.tape.format.TapeFile;
import io.slackwater.tape.format.TextRecords;
import io.slackwater.time.Instants;
import java.util.List;
import java.util.function.Consumer;

/** Reads a file's records together with their content. */
final class TapeRecords {
  private TapeRecords() {}

  static void read(TapeFile file, FieldMapping mapping, Consumer<TapeRecord> consumer) {
    var texts = new TextCache();
    TextRecords.visit(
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
              throw Notices.refusal(file.at(line) + ": " + e.reason());
            }
            decoded = new Decoded.Rejected(record.reason(e).replace('\n', ' '));
          }
          consumer.accept(
              new TapeRecord(file.input().given(), line, message(record, decoded), decoded));
          return true;
        });
  }

  private static KafkaMessage message(TextRecords record, Decoded decoded) {
    DumpedMessage dumped = record.message();
    if (dumped != null) {
      return dumped.copy();
    }
    byte[] value = decoded instanceof Decoded.Tombstone ? null : record.content();
    return new KafkaMessage("", -1, -1, Instants.NONE, null, value, List.of());
  }
}
