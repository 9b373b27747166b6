package io.slackwater.decode.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.slackwater.time.Digits;
import java.util.Arrays;

/** Some bytes that are expected often, and that are quick to look for. */
final class Literal {
  private static final int QUICK_BYTES = 2 * Long.BYTES;

  private final byte[] bytes;
  private final long first;
  private final long second;
  private final long firstMask;
  private final long secondMask;

  Literal(String text) {
    this.bytes = text.getBytes(UTF_8);
    byte[] padded = Arrays.copyOf(bytes, QUICK_BYTES);
    byte[] mask = new byte[QUICK_BYTES];
    Arrays.fill(mask, 0, Math.min(bytes.length, QUICK_BYTES), (byte) -1);
    this.first = Digits.word(padded, 0);
    this.second = Digits.word(padded, Long.BYTES);
    this.firstMask = Digits.word(mask, 0);
    this.secondMask = Digits.word(mask, Long.BYTES);
  }

  int length() {
    return bytes.length;
  }

  boolean isAt(byte[] text, int at, int to) {
    if (at + bytes.length > to) {
      return false;
    }
    if (bytes.length > QUICK_BYTES || at + QUICK_BYTES > text.length) {
      return Arrays.equals(bytes, 0, bytes.length, text, at, at + bytes.length);
    }
    return (Digits.word(text, at) & firstMask) == first
        && (Digits.word(text, at + Long.BYTES) & secondMask) == second;
  }
}
