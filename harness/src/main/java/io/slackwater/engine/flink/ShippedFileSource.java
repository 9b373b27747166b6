package io.slackwater.engine.flink;

import io.slackwater.event.Event;
import io.slackwater.event.EventCodec;
import io.slackwater.files.OutputFile;
import io.slackwater.files.Spool;
import io.slackwater.tape.EventSpool;
import io.slackwater.tape.Reading;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/** Sends the events to a cluster as a file of the job, so that it needs no shared storage. */
final class ShippedFileSource extends TapeSource {
  private static final long serialVersionUID = 1L;
  private static final String NAME = "tape";

  ShippedFileSource(Reading reading, StreamExecutionEnvironment environment, Path folder) {
    Path file = folder.resolve("tape.gz");
    try (var spool = new Spool()) {
      for (List<Event> events = reading.next(); events != null; events = reading.next()) {
        EventSpool.add(events, spool, EventCodec.PLAIN);
      }
      OutputFile.at(file, List.of()).writePacked(out -> Files.copy(spool.file(), out));
    }
    environment.registerCachedFile(file.toString(), NAME);
  }

  @Override
  public void flatMap(Long branch, Collector<List<Event>> out) throws Exception {
    Path file = getRuntimeContext().getDistributedCache().getFile(NAME).toPath();
    try (var reader = new Spool.Reader(new GZIPInputStream(Files.newInputStream(file), 1 << 16))) {
      emitAll(new EventSpool(reader, EventCodec.PLAIN)::next, out);
    }
  }
}
