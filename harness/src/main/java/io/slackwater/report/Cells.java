package io.slackwater.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Measures text in a terminal's cells, where East Asian characters and emoji take two. */
final class Cells {
  private static final int[][] WIDE = {
    {0x1100, 0x115f},
    {0x2e80, 0xa4cf},
    {0xac00, 0xd7a3},
    {0xf900, 0xfaff},
    {0xff00, 0xff60},
    {0x1f300, 0x1faff},
    {0x20000, 0x3fffd}
  };

  private Cells() {}

  static int width(String text) {
    return text.codePoints().map(Cells::width).sum();
  }

  /** The text, ending in an ellipsis if it had to be cut to fit. */
  static String cut(String text, int cells) {
    return width(text) <= cells ? text : text.substring(0, fitting(text, 0, cells - 1)) + "…";
  }

  /** Lines broken at spaces, or inside a word that is longer than a line. */
  static List<String> wrap(String text, int cells) {
    var lines = new ArrayList<String>();
    for (int from = 0; from < text.length(); ) {
      int to = fitting(text, from, cells);
      int space = to == text.length() ? -1 : text.substring(from, to + 1).lastIndexOf(' ');
      lines.add(text.substring(from, space > 0 ? from + space : to));
      from = space > 0 ? from + space + 1 : to;
    }
    return lines;
  }

  /** The index after the last character, from {@code from} on, that fits. */
  private static int fitting(String text, int from, int cells) {
    int index = from;
    for (int used = 0; index < text.length(); index = text.offsetByCodePoints(index, 1)) {
      used += width(text.codePointAt(index));
      if (used > cells) {
        break;
      }
    }
    return index;
  }

  private static int width(int codePoint) {
    if (Character.getType(codePoint) == Character.NON_SPACING_MARK) {
      return 0;
    }
    return codePoint >= WIDE[0][0]
            && Arrays.stream(WIDE).anyMatch(range -> codePoint >= range[0] && codePoint <= range[1])
        ? 2
        : 1;
  }
}
