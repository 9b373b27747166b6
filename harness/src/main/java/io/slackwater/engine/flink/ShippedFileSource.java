package io.slackwater.engine.flink;

import io.slackwater.event.Event;
import io.slackwater.message.RunFailedException;
import io.slackwater.replay.Survey;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.flink.core.memory.DataOutputViewStreamWrapper;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/** Sends the events to a cluster as a file of the job, so that it needs no shared storage. */
final class ShippedFileSource extends TapeSource {
  private static final long serialVersionUID = 1L;
  private static final String NAME = "tape";
  private static final int BUFFER_BYTES = 1 << 16;

  private final TypeSerializer<Event> serializer;
  private final long events;

  private ShippedFileSource(TypeSerializer<Event> serializer, long events) {
    this.serializer = serializer;
    this.events = events;
  }

  static ShippedFileSource ship(
      Survey survey, StreamExecutionEnvironment environment, Path folder) {
    TypeSerializer<Event> serializer =
        JobReport.EVENT.createSerializer(environment.getConfig().getSerializerConfig());
    Path file = folder.resolve(NAME);
    long events = 0;
    try (var out =
        new DataOutputViewStreamWrapper(
            new BufferedOutputStream(
                new GZIPOutputStream(Files.newOutputStream(file), BUFFER_BYTES), BUFFER_BYTES))) {
      for (Event event = survey.next(); event != null; event = survey.next()) {
        serializer.serialize(event, out);
        events++;
      }
    } catch (IOException e) {
      throw new RunFailedException(
          "Cannot write the cluster's copy of the tape: " + e.getMessage() + ".", e);
    }
    environment.registerCachedFile(file.toString(), NAME);
    return new ShippedFileSource(serializer, events);
  }

  @Override
  public void flatMap(Long branch, Collector<List<Event>> out)
      throws IOException, InterruptedException {
    Path file = getRuntimeContext().getDistributedCache().getFile(NAME).toPath();
    try (var in =
        new DataInputViewStreamWrapper(
            new BufferedInputStream(
                new GZIPInputStream(Files.newInputStream(file), BUFFER_BYTES), BUFFER_BYTES))) {
      var left = new AtomicLong(events);
      Events unread = () -> left.getAndDecrement() > 0 ? serializer.deserialize(in) : null;
      for (List<Event> batch = nextBatch(unread); !batch.isEmpty(); batch = nextBatch(unread)) {
        out.collect(batch);
      }
    }
  }
}
