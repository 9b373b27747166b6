package io.slackwater.tape.format;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Words;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One file of a tape, and how to read it. */
public record TapeFile(InputFile input, String format, Dialect dialect) {
  /** Recognises a file by its opening. It is null if there is nothing in it. */
  public static @Nullable TapeFile open(
      InputFile input, @Nullable InputFormat given, Format.Hints hints) {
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
    InputFormat chosen = given == null ? InputFormat.detect(head) : given;
    return new TapeFile(input, Words.of(chosen), chosen.format.open(head, hints));
  }

  public RecordSource records(UnaryOperator<InputStream> watcher) {
    return dialect.opener().open(input, watcher);
  }

  /** Opens a message: {@code orders.csv:412}. */
  public String at(long line) {
    return input.name() + ":" + line;
  }
}
