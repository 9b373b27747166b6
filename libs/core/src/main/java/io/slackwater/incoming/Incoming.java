package io.slackwater.incoming;

import static java.util.Objects.requireNonNull;

import io.slackwater.decode.Decoded;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.event.Event;
import io.slackwater.event.Filtered;
import io.slackwater.event.Timed;
import io.slackwater.time.Instants;
import java.io.IOException;
import java.util.function.Supplier;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.core.memory.DataInputView;
import org.jspecify.annotations.Nullable;

/**
 * An input record and what it turned out to be: an event, a filtered one, a rejection or a
 * tombstone.
 */
public final class Incoming implements Timed {
  public static final TypeInformation<Incoming> TYPE = new IncomingType();

  // After the shuffle it stays packed, since only a late event is ever asked for it.
  private final @Nullable Supplier<KafkaMessage> message;
  private @Nullable Event event;
  private final boolean lacksValue;
  private final @Nullable String rejection;

  Incoming(
      @Nullable Supplier<KafkaMessage> message,
      @Nullable Event event,
      boolean lacksValue,
      @Nullable String rejection) {
    this.lacksValue = lacksValue;
    this.message = message;
    this.event = event;
    this.rejection = rejection;
  }

  public static Incoming of(KafkaMessage original, Decoded decoded) {
    Supplier<KafkaMessage> message = () -> original;
    if (decoded instanceof Decoded.Read read) {
      return new Incoming(message, read.event(), read.lacksValue(), null);
    }
    return new Incoming(
        message,
        null,
        false,
        decoded instanceof Decoded.Rejected rejected ? rejected.reason() : null);
  }

  /** Reads what the serializer of {@link #TYPE} wrote, but for the original. */
  public static Incoming readWithoutOriginal(DataInputView in) throws IOException {
    in.skipBytesToRead(in.readInt());
    return IncomingSerializer.readAfter(null, in);
  }

  public KafkaMessage message() {
    return requireNonNull(message, "An event was late after its original had been dropped").get();
  }

  /** The size of its message, if it has been through a serializer, and otherwise 0. */
  public int packedBytes() {
    return message instanceof IncomingSerializer.Packed packed ? packed.bytes().length : 0;
  }

  public boolean hasOriginal() {
    return message != null;
  }

  /** Only what its window needs. Ids and sources are shown only of events behind the watermark. */
  public Incoming asOnTime() {
    Event whole = event();
    var bare =
        new Event(
            whole.eventTimeMillis(),
            Instants.NONE,
            whole.recordedWatermarkMillis(),
            whole.key(),
            "",
            "",
            "",
            whole.value(),
            whole.retraction(),
            whole.position(),
            0);
    return new Incoming(null, bare, lacksValue, null);
  }

  public Incoming withoutOriginal() {
    return new Incoming(null, event, lacksValue, rejection);
  }

  public boolean isEvent() {
    return event != null && !Filtered.is(event);
  }

  public boolean isFiltered() {
    return event != null && Filtered.is(event);
  }

  /** Whether it moves the watermark, as most filtered records do too. */
  public boolean isTimed() {
    return event != null && event.eventTimeMillis() != Instants.NONE;
  }

  /** Whether its value is 0 because the record has none. */
  public boolean lacksValue() {
    return lacksValue;
  }

  /** Only for an event, filtered or not, as for the times. */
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

  @Override
  public boolean reachesWindows() {
    return isEvent();
  }

  /** Only before the record is sent on. */
  public void recordWatermark(long millis) {
    if (event != null) {
      event = event.withRecordedWatermark(millis);
    }
  }
}
