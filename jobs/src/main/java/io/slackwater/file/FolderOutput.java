package io.slackwater.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.slackwater.message.Words;
import io.slackwater.output.Output;
import io.slackwater.output.OutputKind;
import io.slackwater.output.OutputRecord;
import io.slackwater.settings.Key;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.flink.api.common.serialization.Encoder;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;

/**
 * JSON Lines files, in a folder for each kind of output. A file appears when its checkpoint
 * completes.
 *
 * @param folder a path, or a URI of one of Flink's file systems
 */
public record FolderOutput(String folder) implements Output {
  public static final Key FOLDER =
      new Key(
          "output", "FOLDER", "Write JSON Lines files here; or kafka, the default, for topics.");

  /** In place of a folder, it sends the output to topics. */
  public static final String NONE = "kafka";

  @Override
  public Sink<OutputRecord> sink(OutputKind kind) {
    return FileSink.forRowFormat(new Path(placeOf(kind)), new Lines())
        .withBucketAssigner(new BasePathBucketAssigner<>())
        .withRollingPolicy(OnCheckpointRollingPolicy.build())
        .withOutputFileConfig(OutputFileConfig.builder().withPartSuffix(".jsonl").build())
        .build();
  }

  @Override
  public String placeOf(OutputKind kind) {
    return folder + "/" + Words.of(kind);
  }

  private static final class Lines implements Encoder<OutputRecord> {
    private static final long serialVersionUID = 1L;

    @Override
    public void encode(OutputRecord record, OutputStream out) throws IOException {
      // A file needs no tombstone: the superseded record before it says the same.
      if (record.value() != null) {
        out.write((record.value() + "\n").getBytes(UTF_8));
      }
    }
  }
}
