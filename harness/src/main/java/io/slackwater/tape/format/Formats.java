package io.slackwater.tape.format;

import static java.util.stream.Collectors.joining;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import java.util.List;

/** The formats, and the choice among them. */
public final class Formats {
  /** The first that recognises a file reads it, so the more particular come first. */
  private static final List<Format> ALL =
      List.of(
          new KcatFormat(),
          new RpkFormat(),
          new ConsoleConsumerFormat(),
          JsonFormat.DOCUMENTS,
          JsonFormat.LINES,
          CsvFormat.TSV,
          CsvFormat.CSV);

  private Formats() {}

  public static String names() {
    return ALL.stream().map(Format::name).sorted().collect(joining(", "));
  }

  public static Format named(String name) {
    return ALL.stream()
        .filter(format -> format.name().equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(Printable.quoted(name) + " is not one of " + names() + "."));
  }

  public static Format detect(Head head) {
    Binaries.refuseKnownKind(head);
    return ALL.stream()
        .filter(format -> format.recognises(head))
        .findFirst()
        .orElseThrow(() -> Binaries.unknownKind(head));
  }
}
