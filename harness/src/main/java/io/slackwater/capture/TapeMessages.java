package io.slackwater.capture;

import io.slackwater.decode.FieldMapping;
import io.slackwater.event.Role;
import io.slackwater.file.FileInput;
import io.slackwater.files.Scratch;
import io.slackwater.input.Incoming;
import io.slackwater.message.BadInputException;
import io.slackwater.message.RunFailedException;
import io.slackwater.settings.Settings;
import io.slackwater.tape.Layout;
import io.slackwater.tape.Tape;
import io.slackwater.tape.TapeListener;
import io.slackwater.tape.read.Tapes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.reader.SimpleStreamFormat;
import org.apache.flink.core.fs.FSDataInputStream;

/** A tape's records with their original content, in replay order, in a temporary file. */
public final class TapeMessages implements AutoCloseable {
  private final Scratch scratch;
  private final Layout layout;
  private final long events;

  private TapeMessages(Scratch scratch, Layout layout, long events) {
    this.scratch = scratch;
    this.layout = layout;
    this.events = events;
  }

  /** Reads the tape twice: for its content, and for the order that a replay would give it. */
  public static TapeMessages read(
      List<Path> files, Settings settings, InputStream stdin, TapeListener listener) {
    Scratch scratch = Scratch.folder();
    try {
      Path piped = scratch.path().resolve("stdin");
      Files.copy(files.contains(Path.of("-")) ? stdin : InputStream.nullInputStream(), piped);
      try (InputStream first = Files.newInputStream(piped);
          InputStream second = Files.newInputStream(piped);
          Tape tape = Tapes.open(files, settings, first, listener);
          var shelf = new Shelf(scratch.path().resolve("shelf"))) {
        Tapes.records(files, settings, second, new Quiet(), shelf::add);
        Layout layout =
            tape.play(Tape.Ids.KEEP, reading -> shelf.copyInOrderOf(reading, fileIn(scratch)));
        return new TapeMessages(scratch, layout, shelf.events());
      }
    } catch (IOException | UncheckedIOException e) {
      scratch.close();
      throw new RunFailedException(
          "Cannot keep a temporary copy of the tape: " + e.getMessage() + ".", e);
    } catch (RuntimeException e) {
      scratch.close();
      throw e;
    }
  }

  /** The tape, for the production job to read. */
  public FileInput asInput() {
    return new FileInput(List.of(fileIn(scratch).toString()), new Stored(), layout.partitions());
  }

  /** Refuses a tape that lacks the field that a clock follows. */
  public void require(Role role) {
    if (!layout.has(role)) {
      throw new BadInputException(
          "This clock follows a field that the tape lacks. Name it with "
              + FieldMapping.keyOf(role).flag()
              + ", or use --clock event.");
    }
  }

  Layout layout() {
    return layout;
  }

  long events() {
    return events;
  }

  /** Hands on each record, for as long as {@code action} answers true. */
  void forEachWhile(Predicate<Incoming> action) {
    try (var records = new StoredRecords(Files.newInputStream(fileIn(scratch)))) {
      Incoming record = records.read();
      while (record != null && action.test(record)) {
        record = records.read();
      }
    } catch (IOException e) {
      throw new RunFailedException(
          "Cannot read the temporary copy of the tape: " + e.getMessage() + ".", e);
    }
  }

  @Override
  public void close() {
    scratch.close();
  }

  private static Path fileIn(Scratch scratch) {
    return scratch.path().resolve("messages");
  }

  private static final class Stored extends SimpleStreamFormat<Incoming> {
    private static final long serialVersionUID = 1L;

    @Override
    public Reader<Incoming> createReader(Configuration configuration, FSDataInputStream stream) {
      return new StoredRecords(stream);
    }

    @Override
    public TypeInformation<Incoming> getProducedType() {
      return Incoming.TYPE;
    }
  }

  /** The other reading gives the same notices. */
  private static final class Quiet implements TapeListener {
    @Override
    public void notice(String message) {}

    @Override
    public void progress(double share) {}
  }
}
