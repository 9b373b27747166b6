package io.slackwater.message;

import java.io.EOFException;
import java.nio.charset.CharacterCodingException;
import java.util.Objects;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Makes outside text safe to print: it cannot move a cursor, start a line or flip direction. */
public final class Printable {
  private static final int QUOTED_LENGTH = 80;

  private Printable() {}

  /** The text with each control character spelled out as an escape. */
  public static String of(String text) {
    if (text.chars().noneMatch(Printable::isControl)) {
      return text;
    }
    var safe = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      safe.append(isControl(c) ? String.format("\\u%04x", (int) c) : String.valueOf(c));
    }
    return safe.toString();
  }

  /** What a library says went wrong, as a clause of at most {@code most} characters. */
  public static String cause(Throwable thrown, int most) {
    Throwable root = ExceptionUtils.getRootCause(thrown);
    // Java's own words for these speak of code, and not of the input.
    if (root instanceof EOFException) {
      return "it ends too soon";
    }
    if (root instanceof CharacterCodingException) {
      return "it has bytes that are not text";
    }
    if (root instanceof NullPointerException || root instanceof IndexOutOfBoundsException) {
      return "a part of it is missing";
    }
    String message = Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    return shortened(message.replaceFirst("(?s)\\.?(?:\\.\\s.*|\\n.*)?$", ""), most);
  }

  /** The text in quotes, shortened to fit in a message. */
  public static String quoted(String text) {
    return '"' + shortened(text, QUOTED_LENGTH) + '"';
  }

  /** The printable text, cut to at most {@code length} characters. */
  public static String shortened(String text, int length) {
    String safe = of(text.length() > 2 * length ? text.substring(0, 2 * length + 1) : text);
    return safe.codePointCount(0, safe.length()) <= length
        ? safe
        : safe.substring(0, safe.offsetByCodePoints(0, length - 1)) + "…";
  }

  /**
   * As {@link #shortened}, but cut in the middle, since long names often differ only at the end.
   */
  public static String name(String text, int length) {
    String safe = of(text);
    return safe.codePointCount(0, safe.length()) <= length
        ? safe
        : shortened(safe, length - length / 2)
            + safe.substring(safe.offsetByCodePoints(safe.length(), -(length / 2)));
  }

  private static boolean isControl(int c) {
    boolean separatorOrDirection = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return Character.isISOControl(c) || separatorOrDirection;
  }
}
