package io.slackwater.runner;

import io.slackwater.decode.KafkaMessage;
import io.slackwater.event.Event;
import io.slackwater.incoming.Incoming;
import io.slackwater.message.BadInputException;
import io.slackwater.message.RunFailedException;
import io.slackwater.message.UnreadableException;
import io.slackwater.runner.seam.CapturedJob;
import io.slackwater.runner.seam.Deserializer;
import io.slackwater.tape.TapeMessages;
import io.slackwater.time.Instants;
import java.io.IOException;
import java.io.Serializable;
import java.util.function.DoubleConsumer;
import java.util.function.ObjLongConsumer;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.flink.util.Collector;

/** Gives messages to a job's own deserializer, as Flink's Kafka source does. */
public final class MessageReader<T> {
  private final Deserializer<T> deserializer;
  private final SourceRecords<T> records;

  /** A value for which the deserializer gives no row and no error is no reject. */
  public MessageReader(CapturedJob job, Serializable deserializer, SourceRecords<T> records) {
    this.deserializer = new Deserializer<>(job, deserializer);
    this.records = records;
  }

  /** Changes a message into what the deserializer expects. */
  public interface Rewriter {
    KafkaMessage apply(KafkaMessage message) throws IOException, UnreadableException;
  }

  /** Opens a message about a record of this tape, with a line where that says enough. */
  public static String prefixOf(TapeMessages tape) {
    return String.join(", ", tape.provenance().files()) + (tape.isOneFile() ? ":" : ", record ");
  }

  /** Each readable record, with its line or else its number. */
  public static void forEach(TapeMessages tape, ObjLongConsumer<Incoming> action) {
    long[] count = {0};
    boolean byLine = tape.isOneFile();
    tape.forEachWhile(
        record -> {
          if (record.isEvent()) {
            action.accept(record, byLine ? record.event().line() : ++count[0]);
          }
          return true;
        });
  }

  public void readAll(TapeMessages tape, Rewriter rewriter, DoubleConsumer progress) {
    records.storedSize = tape.storedSize();
    long[] count = {0};
    forEach(
        tape,
        (record, place) -> {
          Event event = record.event();
          read(
              record.message(),
              rewriter,
              event.arrivalTimeMillis(),
              event.partition(),
              event.source(),
              place);
          if (++count[0] % 4096 == 0) {
            progress.accept((double) count[0] / tape.events());
          }
        });
  }

  public void read(
      KafkaMessage stored,
      Rewriter rewriter,
      long arrivalMillis,
      String partition,
      String source,
      long place) {
    long millis =
        stored.timestampMillis() == Instants.NONE ? arrivalMillis : stored.timestampMillis();

    // Each row is stored at once, since a deserializer may reuse its object for the next.
    var rows =
        new Collector<T>() {
          @Override
          public void collect(T row) {
            records.add(row, millis, arrivalMillis, partition, source, place);
          }

          @Override
          public void close() {}
        };
    try {
      deserializer.read(rewriter.apply(stored), numberOf(stored, partition), millis, rows);

    } catch (BadInputException | RunFailedException notTheRecords) {
      throw notTheRecords;
    } catch (Exception e) {
      records.rejections.add(place, "the job cannot read this record", e);
    }
  }

  private int numberOf(KafkaMessage message, String partition) {
    return message.partition() >= 0
        ? message.partition()
        : NumberUtils.isDigits(partition)
            ? NumberUtils.toInt(partition)
            : records.numberOf(partition);
  }
}
