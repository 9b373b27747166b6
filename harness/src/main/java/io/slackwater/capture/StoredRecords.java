package io.slackwater.capture;

import io.slackwater.input.Incoming;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.connector.file.src.reader.StreamFormat;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.jspecify.annotations.Nullable;

/** Reads records back from a temporary file. */
final class StoredRecords implements StreamFormat.Reader<Incoming> {
  private final TypeSerializer<Incoming> serializer = serializer();

  private final DataInputViewStreamWrapper in;

  StoredRecords(InputStream file) {
    in = new DataInputViewStreamWrapper(new BufferedInputStream(file, 1 << 16));
  }

  static TypeSerializer<Incoming> serializer() {
    return Incoming.TYPE.createSerializer(new ExecutionConfig().getSerializerConfig());
  }

  @Override
  public @Nullable Incoming read() throws IOException {
    in.mark(1);
    if (in.read() < 0) {
      return null;
    }
    in.reset();
    return serializer.deserialize(in);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
