package io.slackwater.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.slackwater.decode.Decoded;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.event.Event;
import io.slackwater.time.Instants;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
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
  private static final int LONG_DIGITS = 18;
  private static final int SHORT_LENGTHS = 254;

  private transient @Nullable DataOutputSerializer packing;

  @Override
  public void serialize(Incoming incoming, DataOutputView out) throws IOException {
    if (packing == null) {
      packing = new DataOutputSerializer(1024);
    }
    packing.clear();
    write(incoming.message(), packing);
    out.writeInt(packing.length());
    out.write(packing.getSharedBuffer(), 0, packing.length());
    out.writeBoolean(incoming.isEvent());
    if (incoming.isEvent()) {
      write(incoming.event(), out);
    } else {
      writeText(Objects.requireNonNullElse(incoming.rejection(), ""), out);
    }
  }

  @Override
  public Incoming deserialize(DataInputView in) throws IOException {
    byte[] packed = new byte[in.readInt()];
    in.readFully(packed);
    Supplier<KafkaMessage> message = () -> unpack(packed);
    if (in.readBoolean()) {
      return new Incoming(message, readEvent(in), null);
    }
    String rejection = readText(in);
    return new Incoming(message, null, rejection.isEmpty() ? null : rejection);
  }

  private static void write(KafkaMessage message, DataOutput out) throws IOException {
    writeText(message.topic(), out);
    out.writeInt(message.partition());
    out.writeLong(message.offset());
    out.writeLong(message.timestampMillis());
    writeBytes(message.key(), out);
    writeBytes(message.value(), out);
    out.writeInt(message.headers().size());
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
          in.readInt(),
          in.readLong(),
          in.readLong(),
          readBytes(in),
          readBytes(in),
          readHeaders(in));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<KafkaMessage.Header> readHeaders(DataInput in) throws IOException {
    var headers = new ArrayList<KafkaMessage.Header>();
    for (int left = in.readInt(); left > 0; left--) {
      headers.add(new KafkaMessage.Header(readText(in), readBytes(in)));
    }
    return headers;
  }

  private static void write(Event event, DataOutput out) throws IOException {
    out.writeLong(event.eventTimeMillis());
    out.writeLong(event.arrivalTimeMillis());
    out.writeLong(event.recordedWatermarkMillis());
    writeText(event.key(), out);
    writeText(event.partition(), out);
    writeText(event.source(), out);
    writeText(event.id(), out);
    write(event.value(), out);
    out.writeBoolean(event.retraction());
    out.writeLong(event.position());
    out.writeLong(event.line());
  }

  private static Event readEvent(DataInput in) throws IOException {
    return new Event(
        in.readLong(),
        in.readLong(),
        in.readLong(),
        readText(in),
        readText(in),
        readText(in),
        readText(in),
        readDecimal(in),
        in.readBoolean(),
        in.readLong(),
        in.readLong());
  }

  private static void write(BigDecimal number, DataOutput out) throws IOException {
    boolean small = number.precision() <= LONG_DIGITS;
    out.writeBoolean(small);
    if (small) {
      out.writeLong(number.scaleByPowerOfTen(number.scale()).longValue());
    } else {
      writeBytes(number.unscaledValue().toByteArray(), out);
    }
    out.writeInt(number.scale());
  }

  private static BigDecimal readDecimal(DataInput in) throws IOException {
    return in.readBoolean()
        ? BigDecimal.valueOf(in.readLong(), in.readInt())
        : new BigDecimal(new BigInteger(requireNonNull(readBytes(in))), in.readInt());
  }

  private static void writeText(String text, DataOutput out) throws IOException {
    writeBytes(text.isEmpty() ? null : text.getBytes(UTF_8), out);
  }

  private static String readText(DataInput in) throws IOException {
    byte[] bytes = readBytes(in);
    return bytes == null ? "" : new String(bytes, UTF_8);
  }

  private static void writeBytes(byte @Nullable [] bytes, DataOutput out) throws IOException {
    int length = bytes == null ? -1 : bytes.length;
    out.writeByte(Math.min(length, SHORT_LENGTHS) + 1);
    if (length >= SHORT_LENGTHS) {
      out.writeInt(length);
    }
    if (bytes != null) {
      out.write(bytes);
    }
  }

  private static byte @Nullable [] readBytes(DataInput in) throws IOException {
    int length = in.readUnsignedByte() - 1;
    if (length < 0) {
      return null;
    }
    if (length == SHORT_LENGTHS) {
      length = in.readInt();
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return bytes;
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
    return Incoming.of(
        new KafkaMessage("", 0, 0, Instants.NONE, null, null, List.of()), new Decoded.Tombstone());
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
