package io.slackwater.incoming;

import static io.slackwater.event.EventCodec.readBytes;
import static io.slackwater.event.EventCodec.readNumber;
import static io.slackwater.event.EventCodec.readText;
import static io.slackwater.event.EventCodec.writeBytes;
import static io.slackwater.event.EventCodec.writeNumber;
import static io.slackwater.event.EventCodec.writeText;

import io.slackwater.decode.Decoded;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.event.EventCodec;
import io.slackwater.time.Instants;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * Every event crosses the shuffle, where Flink's reflective record serializer would cost more than
 * parsing it did. No state holds these bytes, so their layout can change freely.
 */
final class IncomingSerializer extends TypeSerializer<Incoming> {
  private static final long serialVersionUID = 1L;

  private transient @Nullable DataOutputSerializer packing;

  @Override
  public void serialize(Incoming incoming, DataOutputView out) throws IOException {
    if (packing == null) {
      packing = new DataOutputSerializer(1024);
    }
    packing.clear();
    if (incoming.hasOriginal()) {
      write(incoming.message(), packing);
    }
    out.writeInt(packing.length());
    out.write(packing.getSharedBuffer(), 0, packing.length());
    boolean hasEvent = incoming.isEvent() || incoming.isFiltered();
    out.writeBoolean(hasEvent);
    if (hasEvent) {
      out.writeLong(incoming.event().position());
      EventCodec.PLAIN.write(incoming.event(), out);
      out.writeBoolean(incoming.lacksValue());
    } else {
      writeText(Objects.requireNonNullElse(incoming.rejection(), ""), out);
    }
  }

  @Override
  public Incoming deserialize(DataInputView in) throws IOException {
    return readAfter(readPacked(in), in);
  }

  static Incoming readAfter(@Nullable Supplier<KafkaMessage> message, DataInputView in)
      throws IOException {
    if (in.readBoolean()) {
      return new Incoming(
          message, EventCodec.PLAIN.read(in, in.readLong()), in.readBoolean(), null);
    }
    String rejection = readText(in);
    return new Incoming(message, null, false, rejection.isEmpty() ? null : rejection);
  }

  /** A message that is unpacked only if it is asked for. */
  @SuppressWarnings("ArrayRecordComponent")
  record Packed(byte[] bytes) implements Supplier<KafkaMessage> {
    @Override
    public KafkaMessage get() {
      return unpack(bytes);
    }
  }

  private static @Nullable Supplier<KafkaMessage> readPacked(DataInput in) throws IOException {
    int length = in.readInt();
    if (length == 0) {
      return null;
    }
    byte[] packed = new byte[length];
    in.readFully(packed);
    return new Packed(packed);
  }

  private static void write(KafkaMessage message, DataOutput out) throws IOException {
    writeText(message.topic(), out);
    writeNumber(message.partition(), out);
    out.writeLong(message.offset());
    // Counted from NONE, so that a record of a plain file has a small number.
    writeNumber(message.timestampMillis() - Instants.NONE, out);
    writeBytes(message.key(), out);
    writeBytes(message.value(), out);
    writeNumber(message.headers().size(), out);
    for (KafkaMessage.Header header : message.headers()) {
      writeText(header.name(), out);
      writeBytes(header.value(), out);
    }
  }

  private static KafkaMessage unpack(byte[] packed) {
    var in = new DataInputDeserializer(packed);
    try {
      return new KafkaMessage(
          readText(in),
          (int) readNumber(in),
          in.readLong(),
          readNumber(in) + Instants.NONE,
          readBytes(in),
          readBytes(in),
          readHeaders(in));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<KafkaMessage.Header> readHeaders(DataInput in) throws IOException {
    var headers = new ArrayList<KafkaMessage.Header>();
    for (long left = readNumber(in); left > 0; left--) {
      headers.add(new KafkaMessage.Header(readText(in), readBytes(in)));
    }
    return headers;
  }

  @Override
  public Incoming deserialize(Incoming reuse, DataInputView in) throws IOException {
    return deserialize(in);
  }

  @Override
  public void copy(DataInputView in, DataOutputView out) throws IOException {
    serialize(deserialize(in), out);
  }

  @Override
  public Incoming copy(Incoming from) {
    return from;
  }

  @Override
  public Incoming copy(Incoming from, Incoming reuse) {
    return from;
  }

  @Override
  public boolean isImmutableType() {
    return true;
  }

  @Override
  public TypeSerializer<Incoming> duplicate() {
    return new IncomingSerializer();
  }

  @Override
  public Incoming createInstance() {
    return Incoming.of(KafkaMessage.ofFile("", 0, null), new Decoded.Tombstone());
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public TypeSerializerSnapshot<Incoming> snapshotConfiguration() {
    return new Snapshot();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof IncomingSerializer;
  }

  @Override
  public int hashCode() {
    return 1;
  }

  /** Flink makes one by reflection. */
  public static final class Snapshot extends SimpleTypeSerializerSnapshot<Incoming> {
    public Snapshot() {
      super(IncomingSerializer::new);
    }
  }
}
