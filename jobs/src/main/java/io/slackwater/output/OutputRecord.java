package io.slackwater.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/**
 * One record on its way out. Both parts are JSON.
 *
 * @param value null for a tombstone
 * @param topic null for that of its sink
 */
public record OutputRecord(String key, @Nullable String value, @Nullable String topic) {
  // Under the 1 MiB that producers and brokers take by default. A record that Kafka refused would
  // fail the job again after every restart.
  private static final int MOST_BYTES = 900_000;

  public OutputRecord(String key, @Nullable String value) {
    this(key, value, null);
  }

  /** Whether Kafka takes a record with these parts. */
  static boolean fits(String key, String value) {
    return key.length() + value.length() <= MOST_BYTES / 3
        || key.getBytes(UTF_8).length + value.getBytes(UTF_8).length <= MOST_BYTES;
  }
}
