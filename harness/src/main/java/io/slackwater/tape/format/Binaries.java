package io.slackwater.tape.format;

import io.slackwater.message.BadInputException;
import io.slackwater.tape.Notices;
import java.util.List;

/** Tells the owner of a binary file how to make a tape of it. */
final class Binaries {
  private record Kind(String magic, String name, String advice) {}

  private static final String UNPACK = "Unpack it first: only gzip and zstd are read as they are.";
  private static final List<Kind> KINDS =
      List.of(
          new Kind("Obj\1", "a binary Avro file", "Make a decoded dump: avro-tools tojson FILE"),
          new Kind("PAR1\25", "a Parquet file", "Export it as CSV or JSON Lines."),
          new Kind("PK\3\4", "a zip file or a workbook", "Unpack it, or save the sheet as CSV."),
          new Kind("\320\317\21\340", "a workbook", "Save the sheet as CSV."),
          new Kind("BZh91AY", "compressed with bzip2", UNPACK),
          new Kind("\3757zXZ", "compressed with xz", UNPACK),
          new Kind("\4\"M\30", "compressed with LZ4", UNPACK));

  private Binaries() {}

  static void refuseKnownKind(Head head) {
    for (Kind kind : KINDS) {
      if (head.startsWith(kind.magic())) {
        throw new BadInputException(head.file() + " is " + kind.name() + ". " + kind.advice());
      }
    }
  }

  static BadInputException unknownKind(Head head) {
    return new BadInputException(
        head.file()
            + " is binary, perhaps Avro or Protobuf, which cannot be read without its schema.\n"
            + Notices.DECODING_ADVICE);
  }
}
