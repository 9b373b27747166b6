package io.slackwater.decode.field;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.slackwater.time.Digits;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text that is not UTF-8 is read as Windows-1252, here and nowhere else. */
public final class TextEncoding {
  private static final Charset WINDOWS = Charset.forName("windows-1252");

  private static final Pattern BETWEEN_QUOTES = Pattern.compile("(?s)(?:[^\"\\\\]++|\\\\.?)++");

  private TextEncoding() {}

  /** A file's JSON in UTF-8. Each string is settled alone, so a binary one spoils no other. */
  public static byte[] json(byte[] bytes, int from, int to) {
    return BETWEEN_QUOTES
        .matcher(new String(bytes, from, to - from, StandardCharsets.ISO_8859_1))
        .replaceAll(
            part -> Matcher.quoteReplacement(text(bytes, from + part.start(), from + part.end())))
        .getBytes(UTF_8);
  }

  /** Files that were joined keep their marks, and a console producer sends them on. */
  public static int afterByteOrderMark(byte[] bytes, int from, int to) {
    boolean marked =
        to - from >= 3
            && bytes[from] == (byte) 0xef
            && bytes[from + 1] == (byte) 0xbb
            && bytes[from + 2] == (byte) 0xbf;
    return marked ? from + 3 : from;
  }

  /** The text; bytes that are not UTF-8 are read as Windows-1252, so that they stay distinct. */
  public static String text(byte[] bytes, int from, int to) {
    String usual = new String(bytes, from, to - from, UTF_8);
    if (usual.indexOf('\ufffd') < 0 || isValid(bytes, from, to)) {
      return usual;
    }
    char[] text = new String(bytes, from, to - from, WINDOWS).toCharArray();
    for (int i = 0; i < text.length; i++) {
      if (text[i] == '\ufffd') {
        text[i] = (char) (bytes[from + i] & 0xff);
      }
    }
    return new String(text);
  }

  public static boolean isValid(byte[] bytes, int from, int to) {
    int i = from;
    while (i + Long.BYTES <= to && (Digits.word(bytes, i) & 0x8080808080808080L) == 0) {
      i += Long.BYTES;
    }
    while (i >= 0 && i < to) {
      i = bytes[i] >= 0 ? i + 1 : afterSequence(bytes, i, to);
    }
    return i >= 0;
  }

  /** Where the sequence of several bytes at {@code at} ends, or -1 if it is malformed. */
  public static int afterSequence(byte[] bytes, int at, int to) {
    int length = Integer.numberOfLeadingZeros(~bytes[at] << 24);
    if (length < 2 || length > 4 || at + length > to) {
      return -1;
    }
    int codePoint = bytes[at] & (0x7f >> length);
    for (int i = at + 1; i < at + length; i++) {
      if ((bytes[i] & 0xc0) != 0x80) {
        return -1;
      }
      codePoint = codePoint << 6 | (bytes[i] & 0x3f);
    }
    int least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
    boolean surrogate = codePoint >= 0xd800 && codePoint <= 0xdfff;
    return codePoint < least || codePoint > Character.MAX_CODE_POINT || surrogate
        ? -1
        : at + length;
  }

  /** Whether the bytes hold control characters that text does not. */
  public static boolean looksBinary(byte[] bytes, int from, int to) {
    int controls = 0;
    for (int i = from; i < to; i++) {
      byte b = bytes[i];
      if (b >= 0 && b < ' ' && b != '\t' && b != '\n' && b != '\r' && b != 0x1b) {
        controls++;
      }
    }
    return controls * 30 > to - from;
  }
}
