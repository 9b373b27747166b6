package io.slackwater.decode;

import io.slackwater.decode.json.JsonDecoder;
import io.slackwater.event.Role;
import io.slackwater.message.UnreadableException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Fills a row from one Kafka message: first its value, then the parts around it. */
public final class KafkaFields {
  public static final String PREFIX = "kafka.";
  public static final String TIMESTAMP = "kafka.timestamp";
  public static final String PARTITION = "kafka.partition";
  public static final String OFFSET = "kafka.offset";
  public static final String KEY = "kafka.key";
  public static final String HEADERS = "kafka.headers.";

  /** When a recorder that followed the topic received the message. */
  public static final String ARRIVAL = "kafka.arrival";

  public static final String DECODING_ADVICE =
      "Make a decoded dump: kcat -C -J -s value=avro -r REGISTRY-URL for Avro, or\n"
          + "kafka-protobuf-console-consumer --property print.timestamp=true for Protobuf.";

  private static final int LONGEST_NUMBER = 19;
  private static final int MOST_HEADERS_KEPT = 1000;

  private final RoleFields roles;
  private final Fields row;
  private final JsonDecoder json;
  private final boolean needsValue;
  private final boolean wantsHeaders;
  private final @Nullable Binding timestamp;
  private final @Nullable Binding arrival;
  private final @Nullable Binding partition;
  private final @Nullable Binding offset;
  private final @Nullable Binding key;
  private final Map<String, Optional<Binding>> headers = new HashMap<>();

  public KafkaFields(RoleFields roles, Fields row) {
    this.roles = roles;
    this.row = row;
    this.json = new JsonDecoder(row);
    this.needsValue = roles.needsValue();
    this.wantsHeaders = roles.wantsHeaders();
    this.timestamp = roles.bindEnvelope(TIMESTAMP);
    this.arrival = roles.bindEnvelope(ARRIVAL);
    this.partition = roles.bindEnvelope(PARTITION);
    this.offset = roles.bindEnvelope(OFFSET);
    this.key = roles.bindEnvelope(KEY);
  }

  public static boolean isInValue(Field cell) {
    return cell.isPresent() && !cell.field().startsWith(PREFIX);
  }

  static @Nullable Role defaultRole(String name) {
    return switch (name) {
      case TIMESTAMP, ARRIVAL -> Role.ARRIVAL_TIME;
      case PARTITION -> Role.PARTITION;
      case KEY -> Role.KEY;
      default -> null;
    };
  }

  /** Starts a message. A value that no role needs may be anything. */
  public void value(byte[] bytes, int from, int to) throws UnreadableException {
    // The JSON Schema serializer puts a zero byte and a schema's id in front of plain JSON.
    boolean framed = to - from > 5 && bytes[from] == 0 && bytes[from + 5] == '{';
    try {
      json.read(bytes, framed ? from + 5 : from, to);
    } catch (UnreadableException e) {
      row.clear();
      if (needsValue) {
        throw from < to && (bytes[from] == 0 || TextEncoding.looksBinary(bytes, from, to))
            ? new UnreadableException(
                "the value is binary, perhaps Avro or Protobuf, and not JSON.")
            : e.about("the value is");
      }
    }
  }

  /** A negative time stands for none, as it does in Kafka. */
  public void timestamp(long millis) {
    offer(timestamp, millis);
  }

  public void arrival(long millis) {
    offer(arrival, millis);
  }

  public void partition(long number) {
    offer(partition, number);
  }

  public void offset(long number) {
    offer(offset, number);
  }

  public void key(byte[] bytes, int from, int to) {
    row.offer(key, Field.Kind.SINGLE, bytes, from, to);
  }

  public boolean wantsHeaders() {
    return wantsHeaders;
  }

  public void header(String name, byte @Nullable [] value) {
    if (headers.size() > MOST_HEADERS_KEPT) {
      headers.clear();
    }
    Optional<Binding> binding =
        headers.computeIfAbsent(
            name, met -> Optional.ofNullable(roles.bindEnvelope(HEADERS + met)));
    if (value != null) {
      row.offer(binding.orElse(null), Field.Kind.SINGLE, value, 0, value.length);
    }
  }

  private void offer(@Nullable Binding binding, long number) {
    if (binding == null || number < 0) {
      return;
    }
    int end = row.reserve(LONGEST_NUMBER) + LONGEST_NUMBER;
    byte[] digits = row.spare();
    int start = end;
    long rest = number;
    do {
      digits[--start] = (byte) ('0' + rest % 10);
      rest /= 10;
    } while (rest > 0);
    row.offer(binding, Field.Kind.SINGLE, digits, start, end);
  }
}
