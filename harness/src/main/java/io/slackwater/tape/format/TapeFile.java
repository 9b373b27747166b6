package io.slackwater.tape.format;

import io.slackwater.decode.FieldMapping;
import io.slackwater.decode.RoleFields;
import io.slackwater.message.BadInputException;
import io.slackwater.tape.read.ReaderSettings;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One file of a tape, and how to read it.
 *
 * @param firstLine the line on which its records start
 */
public record TapeFile(InputFile input, String format, Dialect dialect, long firstLine) {
  /** Recognises a file by its opening. It is null if there is nothing in it. */
  public static @Nullable TapeFile open(
      InputFile input, FieldMapping mapping, ReaderSettings settings) {
    byte[] opening;
    try (var unpacked = new Unpacked(input.name(), input.open())) {
      opening = unpacked.text().readNBytes(Head.MOST_BYTES);
      if (opening.length == 0 && unpacked.isTruncated()) {
        throw new BadInputException(input.name() + " is truncated before its first record.");
      }
    } catch (IOException e) {
      throw input.cannotRead(e);
    }
    var head = new Head(input.name(), opening);
    if (head.isBlank()) {
      if (opening.length == Head.MOST_BYTES) {
        throw new BadInputException(input.name() + " has no events: its first megabyte is blank.");
      }
      return null;
    }
    Format format = settings.format() == null ? Formats.detect(head) : settings.format();
    Dialect dialect =
        format.open(head, new Format.Hints(new RoleFields(mapping), settings.decimalMark()));
    return new TapeFile(
        input, format.name(), dialect, 1L + Bytes.lineEnds(opening, 0, dialect.start()));
  }

  /** Opens a message: {@code orders.csv:412}. */
  public String at(long line) {
    return input.name() + ":" + line;
  }
}
