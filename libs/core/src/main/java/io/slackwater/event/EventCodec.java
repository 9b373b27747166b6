package io.slackwater.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.slackwater.time.Digits;
import io.slackwater.time.Instants;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An event's one binary form, for the shuffle and for temporary files. It leaves out the position,
 * which a file implies. No state holds these bytes, so their layout can change freely.
 */
public final class EventCodec {
  private static final int LONG_DIGITS = 18;
  private static final int RETRACTION = 1;
  private static final int HAS_ARRIVAL = 2;
  private static final int HAS_WATERMARK = 4;
  private static final int LONG_VALUE = 8;
  private static final int FILTERED = 16;
  private static final int HAS_PARTITION = 32;
  private static final int HAS_SOURCE = 64;

  private static final int LONGEST_NUMBERED = 96;
  private static final int UNNUMBERED = -1;
  private static final short LONG_FOLLOWS = Short.MIN_VALUE;

  /** Spells out every name, so that its bytes can be read anywhere. Threads may share it. */
  public static final EventCodec PLAIN = new EventCodec(0);

  private final String[] names;
  private final Map<String, Integer> numbers = new HashMap<>();

  /** It writes this many keys, partitions and sources as numbers, which only it can read back. */
  public EventCodec(int mostNumbered) {
    this.names = new String[mostNumbered + 1];
    names[0] = "";
  }

  public void write(Event event, DataOutput out) throws IOException {
    long millis = event.eventTimeMillis();
    boolean arrival = event.arrivalTimeMillis() != Instants.NONE;
    boolean watermark = event.recordedWatermarkMillis() != Instants.NONE;
    BigDecimal value = event.value();
    boolean longValue = value.precision() > LONG_DIGITS;
    boolean partition = !event.partition().isEmpty();
    boolean source = !event.source().isEmpty();
    out.writeByte(
        (event.retraction() ? RETRACTION : 0)
            | (arrival ? HAS_ARRIVAL : 0)
            | (watermark ? HAS_WATERMARK : 0)
            | (longValue ? LONG_VALUE : 0)
            | (Filtered.is(event) ? FILTERED : 0)
            | (partition ? HAS_PARTITION : 0)
            | (source ? HAS_SOURCE : 0));
    out.writeLong(millis);
    if (arrival) {
      writeNumber(event.arrivalTimeMillis() - millis, out);
    }
    if (watermark) {
      writeNumber(event.recordedWatermarkMillis() - millis, out);
    }
    writeName(event.key(), out);
    if (partition) {
      writeName(event.partition(), out);
    }
    if (source) {
      writeName(event.source(), out);
    }
    writeText(event.id(), out);
    if (longValue) {
      writeText(value.toString(), out);
    } else {
      writeNumber(
          (value.scale() == 0 ? value : value.scaleByPowerOfTen(value.scale())).longValue(), out);
      writeNumber(value.scale(), out);
    }
    writeNumber(event.line(), out);
  }

  public Event read(DataInput in, long position) throws IOException {
    int flags = in.readByte();
    long millis = in.readLong();
    return new Event(
        millis,
        (flags & HAS_ARRIVAL) == 0 ? Instants.NONE : millis + readNumber(in),
        (flags & HAS_WATERMARK) == 0 ? Instants.NONE : millis + readNumber(in),
        readName(in),
        (flags & HAS_PARTITION) == 0 ? "" : readName(in),
        (flags & HAS_SOURCE) == 0 ? "" : readName(in),
        readText(in),
        (flags & LONG_VALUE) == 0
            ? Digits.decimal(readNumber(in), (int) readNumber(in))
            : new BigDecimal(readText(in)),
        (flags & RETRACTION) != 0,
        (flags & FILTERED) == 0 ? position : Filtered.POSITION,
        readNumber(in));
  }

  private void writeName(String name, DataOutput out) throws IOException {
    int number = name.isEmpty() ? 0 : numbers.getOrDefault(name, UNNUMBERED);
    if (number == UNNUMBERED
        && numbers.size() + 1 < names.length
        && name.length() <= LONGEST_NUMBERED) {
      number = numbers.size() + 1;
      names[number] = name;
      numbers.put(name, number);
    }
    writeNumber(number, out);
    if (number == UNNUMBERED) {
      writeText(name, out);
    }
  }

  private String readName(DataInput in) throws IOException {
    int number = (int) readNumber(in);
    return number == UNNUMBERED ? readText(in) : names[number];
  }

  public static void writeText(String text, DataOutput out) throws IOException {
    writeBytes(text.isEmpty() ? null : text.getBytes(UTF_8), out);
  }

  public static String readText(DataInput in) throws IOException {
    byte[] bytes = readBytes(in);
    return bytes == null ? "" : new String(bytes, UTF_8);
  }

  public static void writeBytes(byte @Nullable [] bytes, DataOutput out) throws IOException {
    writeNumber(bytes == null ? -1 : bytes.length, out);
    if (bytes != null) {
      out.write(bytes);
    }
  }

  public static byte @Nullable [] readBytes(DataInput in) throws IOException {
    int length = (int) readNumber(in);
    if (length < 0) {
      return null;
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return bytes;
  }

  public static void skipBytes(DataInput in) throws IOException {
    in.skipBytes((int) Math.max(0, readNumber(in)));
  }

  // Two sizes only: more would save a few bytes, but the choice among them takes longer.
  public static void writeNumber(long number, DataOutput out) throws IOException {
    if (number == (short) number && number != LONG_FOLLOWS) {
      out.writeShort((int) number);
    } else {
      out.writeShort(LONG_FOLLOWS);
      out.writeLong(number);
    }
  }

  public static long readNumber(DataInput in) throws IOException {
    short number = in.readShort();
    return number == LONG_FOLLOWS ? in.readLong() : number;
  }
}
