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
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.flink.util.Collector;
import org.apache.flink.util.TemporaryClassLoaderContext;

/** Gives messages to a job's own deserializer, as Flink's Kafka source does. */
public final class MessageReader<T> {
  private static final int BATCH = 2_048;
  private static final int BATCH_BYTES = 1 << 20;

  private final CapturedJob job;
  private final Serializable deserializer;
  private final SourceRecords<T> records;
  private final Deque<Decoder> idle = new ConcurrentLinkedDeque<>();
  private long clockMillis = Instants.NONE;

  /** A value for which the deserializer gives no row and no error is no reject. */
  public MessageReader(CapturedJob job, Serializable deserializer, SourceRecords<T> records) {
    this.job = job;
    this.deserializer = deserializer;
    this.records = records;
    idle.add(new Decoder());
  }

  /** Changes a message into what the deserializer expects. */
  public interface Rewriter {
    KafkaMessage apply(KafkaMessage message) throws IOException, UnreadableException;
  }

  /** {@code clockMillis} is the greatest arrival so far. */
  private record Waiting(
      Supplier<KafkaMessage> message,
      long arrivalMillis,
      long clockMillis,
      String partition,
      String source,
      long place) {}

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

  /** On the caller's thread, with one deserializer, since a job's own may have state. */
  public void readAll(TapeMessages tape, Rewriter rewriter, DoubleConsumer progress) {
    inBatches(tape, progress, batch -> decode(batch, rewriter).forEach(Runnable::run));
  }

  /** On all cores, for one of Flink's formats. Threads share the rewriter. */
  public void readAllAtOnce(TapeMessages tape, Rewriter rewriter, DoubleConsumer progress) {
    var decoding = new ArrayDeque<FutureTask<List<Runnable>>>();
    try (var workers = new Workers(Workers.CORES - 1)) {
      inBatches(
          tape,
          progress,
          batch -> {
            decoding.add(new FutureTask<>(() -> decode(batch, rewriter)));
            workers.start(decoding.getLast());
            if (decoding.size() > 4 * Workers.CORES) {
              FutureTask<List<Runnable>> oldest = decoding.remove();
              oldest.run();
              // Another thread is still at it, so this one takes a later batch rather than wait.
              decoding.stream().takeWhile(unused -> !oldest.isDone()).forEach(FutureTask::run);
              Workers.resultOf(oldest).forEach(Runnable::run);
            }
          });
      decoding.forEach(task -> Workers.resultOf(task).forEach(Runnable::run));
    }
  }

  public void read(KafkaMessage stored, long arrivalMillis, String partition, long place) {
    decode(List.of(waiting(() -> stored, arrivalMillis, partition, "", place)), same -> same)
        .forEach(Runnable::run);
  }

  private void inBatches(
      TapeMessages tape, DoubleConsumer progress, Consumer<List<Waiting>> batches) {
    records.storedSize = tape.storedSize();
    records.expect((int) Math.min(tape.events(), Integer.MAX_VALUE));
    var batch = new ArrayList<Waiting>();
    long[] done = {0, 0};
    forEach(
        tape,
        (record, place) -> {
          Event event = record.event();
          batch.add(
              waiting(
                  record::message,
                  event.arrivalTimeMillis(),
                  event.partition(),
                  event.source(),
                  place));
          done[1] += record.packedBytes();
          if (batch.size() == BATCH || done[1] > BATCH_BYTES) {
            batches.accept(List.copyOf(batch));
            done[0] += batch.size();
            done[1] = 0;
            batch.clear();
            progress.accept((double) done[0] / tape.events());
          }
        });
    batches.accept(batch);
  }

  private Waiting waiting(
      Supplier<KafkaMessage> message,
      long arrivalMillis,
      String partition,
      String source,
      long place) {
    clockMillis = Math.max(clockMillis, arrivalMillis);
    return new Waiting(
        message,
        arrivalMillis,
        arrivalMillis == Instants.NONE ? arrivalMillis : clockMillis,
        partition,
        source,
        place);
  }

  /** Returns the steps that store the batch, which have to be taken in the tape's order. */
  private List<Runnable> decode(List<Waiting> batch, Rewriter rewriter) {
    try (var unused = TemporaryClassLoaderContext.of(job.loader())) {
      Decoder decoder = Objects.requireNonNullElseGet(idle.poll(), Decoder::new);
      var steps = new ArrayList<Runnable>(batch.size());
      batch.forEach(each -> decoder.decode(each, rewriter, steps));
      idle.add(decoder);
      return steps;
    }
  }

  /** What one thread decodes with. */
  private final class Decoder {
    private final Deserializer<T> own = new Deserializer<>(job, deserializer);
    private final SourceRecords<T>.Packer packer = records.packer();

    void decode(Waiting it, Rewriter rewriter, List<Runnable> steps) {
      KafkaMessage stored = it.message().get();
      long millis =
          stored.timestampMillis() == Instants.NONE ? it.arrivalMillis() : stored.timestampMillis();
      // Each row is packed at once, since a deserializer may reuse its object for the next.
      var rows =
          new Collector<T>() {
            @Override
            public void collect(T row) {
              SourceRecords.Packed packed = packer.pack(row, millis, it.clockMillis(), it.place());
              steps.add(
                  () ->
                      records.add(
                          packed, it.arrivalMillis(), it.partition(), it.source(), it.place()));
            }

            @Override
            public void close() {}
          };
      try {
        own.read(rewriter.apply(stored), numberOf(stored, it.partition()), millis, rows);
      } catch (BadInputException | RunFailedException notTheRecords) {
        throw notTheRecords;
      } catch (Exception e) {
        steps.add(() -> records.rejections.add(it.place(), "the job cannot read this record", e));
      }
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
