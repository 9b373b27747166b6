package io.slackwater.decode.field;

import io.slackwater.message.Printable;
import io.slackwater.message.UnreadableException;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** What stands before the decimals in a spreadsheet's numbers. The other mark groups thousands. */
public enum DecimalMark {
  POINT('.', ','),
  COMMA(',', '.');

  private final char mark;
  private final Pattern number;
  private final Pattern grouping;

  DecimalMark(char mark, char thousands) {
    String group = "[" + thousands + " '\u00a0\u202f\u2019]";
    this.mark = mark;
    this.grouping = Pattern.compile(group);
    this.number =
        Pattern.compile(
            "[+-]?(?:[1-9]\\d{0,2}(?:%s\\d{3}){1,20}|\\d+)(?:[%s]\\d+)?(?:[eE][+-]?\\d+)?"
                .formatted(group, mark));
  }

  /** The mark that this number proves, as 0,5 does and 1,234 does not; else null. */
  public static @Nullable DecimalMark shownBy(String text) {
    boolean point = POINT.reads(text);
    return point == COMMA.reads(text) ? null : point ? POINT : COMMA;
  }

  /** Whether the text is one number with a decimal point, and another with a decimal comma. */
  public static boolean isAmbiguous(String text) {
    return POINT.reads(text) && COMMA.reads(text) && !POINT.plain(text).equals(COMMA.plain(text));
  }

  /** A number as programs write it; any other text as it is. */
  public static String plain(String text, @Nullable DecimalMark known) throws UnreadableException {
    // Most numbers are plain already, and a job's every cell comes through here.
    if (known != COMMA && NumberUtils.isParsable(text)) {
      return text;
    }
    if (known == null && text.contains(",") && isAmbiguous(text)) {
      throw UnreadableException.stoppingTape(
          Printable.quoted(text)
              + " could have a decimal comma or a thousands comma.\nSay which with --decimal-mark comma or --decimal-mark point.");
    }
    DecimalMark mark = Objects.requireNonNullElse(shownBy(text), known == null ? POINT : known);
    return mark.reads(text) ? mark.plain(text) : text;
  }

  private String plain(String text) {
    return grouping.matcher(text).replaceAll("").replace(mark, '.');
  }

  private boolean reads(String text) {
    return number.matcher(text).matches();
  }
}
