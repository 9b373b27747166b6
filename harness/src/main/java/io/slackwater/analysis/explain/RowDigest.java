package io.slackwater.analysis.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.slackwater.event.Event;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** The rows behind a claim: their count, and a SHA-256 of them in the order of their arrival. */
final class RowDigest {
  private final MessageDigest digest = DigestUtils.getSha256Digest();
  private long rows;
  private long count;

  /**
   * The rows as they stood at one moment.
   *
   * @param count the rows, with each retraction taking one away
   */
  record Summary(String fingerprint, long rows, long count) {}

  void add(Event event) {
    rows++;
    count += event.weight();
    // Lengths go first, so that no text can pass for a separator.
    String row =
        Stream.of(
                event.id(),
                event.key(),
                Long.toString(event.eventTimeMillis()),
                event.value().stripTrailingZeros().toPlainString(),
                Integer.toString(event.weight()))
            .map(field -> field.getBytes(UTF_8).length + ":" + field)
            .collect(joining(",", "", "\n"));
    digest.update(row.getBytes(UTF_8));
  }

  Summary summary() {
    try {
      return new Summary(spelled(((MessageDigest) digest.clone()).digest()), rows, count);
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException("The JDK's SHA-256 can be cloned", e);
    }
  }

  static String fingerprintOf(String text) {
    return spelled(DigestUtils.sha256(text));
  }

  private static String spelled(byte[] hash) {
    return "sha256:" + HexFormat.of().formatHex(hash);
  }
}
