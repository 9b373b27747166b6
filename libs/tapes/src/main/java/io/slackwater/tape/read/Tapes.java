package io.slackwater.tape.read;

import io.slackwater.decode.FieldMapping;
import io.slackwater.decode.schema.Schemas;
import io.slackwater.event.Role;
import io.slackwater.files.OutputFile;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Notices;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.settings.TextFiles;
import io.slackwater.settings.Variables;
import io.slackwater.tape.Tape;
import io.slackwater.tape.TapeListener;
import io.slackwater.tape.TapeMessages;
import io.slackwater.tape.format.GivenSchemas;
import io.slackwater.tape.format.InputFile;
import io.slackwater.tape.format.InputFormat;
import io.slackwater.tape.guess.FieldGuesser;
import io.slackwater.tape.guess.ReadPlan;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Opens tapes. */
public final class Tapes {
  static final Key INPUT_FORMAT =
      new Key(
          "input-format", "FORMAT", "One of " + InputFormat.names() + " (default: by content).");
  static final Key ORDER =
      new Key("order", "ORDER", "arrival (default) sorts the tape if it must; file does not.");
  static final Key DECIMAL_MARK =
      new Key("decimal-mark", "MARK", "point or comma, where a table's numbers do not show which.");
  public static final Key STRICT = Key.toggle("strict", "Stop at the first unreadable record.");
  public static final Key REJECTS =
      new Key("rejects", "FILE", "Keep every unreadable record in this file.");

  /** The settings that decide which events a file holds, and in what order. */
  public static final List<Key> READING_KEYS =
      List.of(INPUT_FORMAT, TextFiles.ENCODING, ORDER, DECIMAL_MARK);

  /** The reader's own settings. It also reads {@link FieldMapping#KEYS}. */
  public static final List<Key> KEYS =
      Key.all(Schemas.KEYS, READING_KEYS, List.of(STRICT, REJECTS));

  /** The settings that {@link #forJob} reads. */
  public static final List<Key> JOB_KEYS =
      Key.all(
          Stream.of(Role.ARRIVAL_TIME, Role.PARTITION, Role.EVENT_TIME, Role.SOURCE, Role.ID)
              .map(FieldMapping::keyOf)
              .toList(),
          List.of(
              FieldMapping.TIME_UNIT,
              FieldMapping.TIME_ZONE,
              FieldMapping.TIME_FORMAT,
              FieldMapping.DAY_ORDER),
          Schemas.KEYS,
          READING_KEYS);

  private Tapes() {}

  /**
   * The files as one tape, which closes them. Only their openings are read here.
   *
   * @throws BadInputException if a file cannot be read, or its fields cannot be worked out
   */
  public static Tape open(
      List<InputFile> files, Settings settings, Variables variables, TapeListener listener) {
    return openFiles(files, settings, false, variables, listener);
  }

  /**
   * Reads the files to their end, and keeps each record's content, readable or not.
   *
   * @param wholeBatches whether to keep a batch as one message, and not each of its elements
   */
  public static TapeMessages originals(
      List<InputFile> files,
      Settings settings,
      Variables variables,
      boolean wholeBatches,
      TapeListener listener) {
    try (FileTape tape = openFiles(files, settings, false, variables, listener)) {
      return tape.originals(wholeBatches ? Scan.Originals.MESSAGES : Scan.Originals.RECORDS);
    }
  }

  /**
   * As {@link #originals}, for a user's own job, which finds the event time itself. Only arrival
   * times, partitions, sources and ids are read, unless an archive has to be put in order by its
   * event times.
   *
   * @param opened is told how the values are written, before the records are read
   */
  public static TapeMessages forJob(
      List<InputFile> files,
      Settings settings,
      Variables variables,
      TapeListener listener,
      Consumer<TapeMessages.Values> opened) {
    try (FileTape tape = openFiles(files, settings, true, variables, listener)) {
      opened.accept(tape.values());
      return tape.originals(Scan.Originals.RECORDS);
    }
  }

  /** The file for rejects, if one is asked for. It is refused if it is among {@code inputs}. */
  public static Optional<OutputFile> rejectsFile(Settings settings, List<Path> inputs) {
    return settings.path(REJECTS).map(path -> OutputFile.at(path, inputs));
  }

  private static FileTape openFiles(
      List<InputFile> files,
      Settings settings,
      boolean forJob,
      Variables variables,
      TapeListener listener) {
    Notices notices = listener.wrapping();
    try {
      var reader = ReaderSettings.from(settings, files.stream().map(InputFile::path).toList());
      files.forEach(file -> file.readAs(TextFiles.encoding(settings)));
      ReadPlan plan =
          FieldGuesser.plan(
              files,
              FieldMapping.from(settings),
              forJob,
              reader.format(),
              reader.decimalMark(),
              new GivenSchemas(settings, variables),
              notices);
      return new FileTape(files, plan, reader, notices, listener::progress);
    } catch (RuntimeException e) {
      files.forEach(InputFile::close);
      throw e;
    }
  }
}
