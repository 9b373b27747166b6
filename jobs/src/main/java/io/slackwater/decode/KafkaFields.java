package io.slackwater.decode;

import io.slackwater.event.Role;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The parts of a Kafka message around its value, as fields. */
public final class KafkaFields {
  public static final String PREFIX = "kafka.";
  public static final String TIMESTAMP = "kafka.timestamp";
  public static final String PARTITION = "kafka.partition";
  public static final String KEY = "kafka.key";
  public static final String HEADERS = "kafka.headers.";

  /** When a recorder that followed the topic received the message. */
  public static final String ARRIVAL = "kafka.arrival";

  private static final int MOST_HEADERS_KEPT = 1000;

  private final RoleFields roles;
  private final boolean wantsHeaders;
  private final @Nullable Binding timestamp;
  private final @Nullable Binding arrival;
  private final @Nullable Binding partition;
  private final @Nullable Binding offset;
  private final @Nullable Binding key;
  private final Map<String, Optional<Binding>> headers = new HashMap<>();

  KafkaFields(RoleFields roles) {
    this.roles = roles;
    this.wantsHeaders = roles.wantsHeaders();
    this.timestamp = roles.bindEnvelope(TIMESTAMP);
    this.arrival = roles.bindEnvelope(ARRIVAL);
    this.partition = roles.bindEnvelope(PARTITION);
    this.offset = roles.bindEnvelope("kafka.offset");
    this.key = roles.bindEnvelope(KEY);
  }

  static @Nullable Role defaultRole(String name) {
    return switch (name) {
      case TIMESTAMP, ARRIVAL -> Role.ARRIVAL_TIME;
      case PARTITION -> Role.PARTITION;
      case KEY -> Role.KEY;
      default -> null;
    };
  }

  // A negative number stands for none, as it does in Kafka.
  void offer(KafkaMessage message, long arrivalMillis, Fields fields) {
    fields.offerWhole(message.partition() < 0 ? null : partition, message.partition());
    fields.offerWhole(message.offset() < 0 ? null : offset, message.offset());
    fields.offerTime(message.timestampMillis() < 0 ? null : timestamp, message.timestampMillis());
    fields.offerTime(arrivalMillis < 0 ? null : arrival, arrivalMillis);
    fields.offerText(key, message.key());
    if (wantsHeaders) {
      message.headers().forEach(header -> fields.offerText(bind(header.name()), header.value()));
    }
  }

  private @Nullable Binding bind(String header) {
    if (headers.size() > MOST_HEADERS_KEPT) {
      headers.clear();
    }
    return headers
        .computeIfAbsent(header, name -> Optional.ofNullable(roles.bindEnvelope(HEADERS + name)))
        .orElse(null);
  }
}
