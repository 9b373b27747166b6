package io.slackwater.input;

import static java.util.Objects.requireNonNull;

import io.slackwater.decode.Decoded;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.event.Event;
import io.slackwater.event.Timed;
import java.util.function.Supplier;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.jspecify.annotations.Nullable;

/** An input record and what it turned out to be: an event, a rejection or a tombstone. */
public final class Incoming implements Timed {
  public static final TypeInformation<Incoming> TYPE = new IncomingType();

  // After the shuffle it stays packed, since only a late event is ever asked for it.
  private final Supplier<KafkaMessage> message;
  private final @Nullable Event event;
  private final @Nullable String rejection;

  Incoming(Supplier<KafkaMessage> message, @Nullable Event event, @Nullable String rejection) {
    this.message = message;
    this.event = event;
    this.rejection = rejection;
  }

  public static Incoming of(KafkaMessage original, Decoded decoded) {
    Supplier<KafkaMessage> message = () -> original;
    if (decoded instanceof Decoded.Read read) {
      return new Incoming(message, read.event(), null);
    }
    return new Incoming(
        message, null, decoded instanceof Decoded.Rejected rejected ? rejected.reason() : null);
  }

  public KafkaMessage message() {
    return message.get();
  }

  public boolean isEvent() {
    return event != null;
  }

  /** Only if {@link #isEvent}, as for the times. */
  public Event event() {
    return requireNonNull(event);
  }

  /** Why it could not be read; null for an event or a tombstone. */
  public @Nullable String rejection() {
    return rejection;
  }

  @Override
  public long eventTimeMillis() {
    return event().eventTimeMillis();
  }

  @Override
  public long arrivalTimeMillis() {
    return event().arrivalTimeMillis();
  }

  @Override
  public long recordedWatermarkMillis() {
    return event().recordedWatermarkMillis();
  }
}
