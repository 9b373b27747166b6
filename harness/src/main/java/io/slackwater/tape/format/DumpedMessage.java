package io.slackwater.tape.format;

import io.slackwater.decode.Field;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.time.Instants;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The Kafka message that a dump's present record describes. A number that it lacks is -1. */
public final class DumpedMessage {
  private static final byte[] NO_BYTES = {};

  /** Part of an array, which holds until the next record. */
  static final class Slice {
    byte[] bytes = NO_BYTES;
    int from;
    int to;
    boolean isNull = true;

    void set(byte[] array, int start, int end) {
      bytes = array;
      from = start;
      to = end;
      isNull = false;
    }

    void set(Field cell) {
      set(cell.bytes(), cell.from(), cell.to());
      isNull = cell.kind() == Field.Kind.NULL;
    }

    void set(byte[] array) {
      set(array, 0, array.length);
    }

    byte @Nullable [] copy() {
      return isNull ? null : Arrays.copyOfRange(bytes, from, to);
    }
  }

  String topic = "";
  long partition;
  long offset;
  long timestampMillis;
  long arrivalMillis;
  boolean createTime;
  final Slice key = new Slice();
  final Slice value = new Slice();

  /** Parsed only when they are asked for. */
  Supplier<List<KafkaMessage.Header>> headers = List::of;

  DumpedMessage() {}

  void clear() {
    partition = -1;
    offset = -1;
    timestampMillis = -1;
    arrivalMillis = -1;
    createTime = false;
    key.isNull = true;
    value.isNull = true;
    headers = List::of;
  }

  public String topic() {
    return topic;
  }

  public int partition() {
    return (int) Math.min(partition, Integer.MAX_VALUE);
  }

  public long offset() {
    return offset;
  }

  /** Whether the dump says that the timestamp is the producer's. */
  public boolean hasCreateTime() {
    return createTime;
  }

  public KafkaMessage copy() {
    long time = timestampMillis < 0 ? Instants.NONE : timestampMillis;
    return new KafkaMessage(
        topic, partition(), offset, time, key.copy(), value.copy(), headers.get());
  }
}
