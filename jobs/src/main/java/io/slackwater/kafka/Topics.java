package io.slackwater.kafka;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import java.util.regex.Pattern;

/** Topic names. */
public final class Topics {
  private static final Pattern LEGAL = Pattern.compile("(?!\\.\\.?$)[A-Za-z0-9._-]{1,249}");

  private Topics() {}

  /** The name, if Kafka allows it. */
  public static String legal(String name) {
    if (!LEGAL.matcher(name).matches()) {
      throw new BadInputException(
          Printable.quoted(name)
              + " is not the name of one topic. Use up to 249 letters, digits, dots, dashes and underscores.");
    }
    return name;
  }
}
