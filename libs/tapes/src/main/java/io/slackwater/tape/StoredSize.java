package io.slackwater.tape;

import io.slackwater.decode.KafkaMessage;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;

/** What an average record takes in Kafka's log, which decides how many one fetch brings. */
public record StoredSize(double bytes, Basis basis) {
  /** For records that never were bytes. */
  public static final StoredSize GUESS = new StoredSize(100, Basis.UNCOMPRESSED);

  /** The least that Kafka's record format adds to a key and a value. */
  private static final int FRAME_BYTES = 7;

  /** How the size is known. */
  public enum Basis {
    RECORDED,
    GIVEN,
    UNCOMPRESSED
  }

  public static StoredSize uncompressed(Stream<KafkaMessage> sample) {
    OptionalDouble mean =
        sample
            .mapToInt(it -> ArrayUtils.getLength(it.key()) + ArrayUtils.getLength(it.value()))
            .average();
    return mean.isPresent()
        ? new StoredSize(mean.getAsDouble() + FRAME_BYTES, Basis.UNCOMPRESSED)
        : GUESS;
  }
}
