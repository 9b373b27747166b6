package io.slackwater.tape.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.slackwater.decode.Decoded;
import io.slackwater.files.OutputFile;
import io.slackwater.files.Scratch;
import io.slackwater.message.RunFailedException;
import io.slackwater.message.Words;
import io.slackwater.tape.Notices;
import io.slackwater.tape.format.TapeFile;
import io.slackwater.tape.guess.FirstFaults;
import io.slackwater.tape.guess.ReadPlan;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Counts the rejected records of one pass, shows the first few, and keeps them all if asked. */
final class Rejects implements AutoCloseable {

  private static final String SCHEMA = "slackwater.reject/1";

  private final ReadPlan plan;
  private final ReaderSettings settings;
  private final FirstFaults first = new FirstFaults();
  private long count;
  private @Nullable Scratch folder;
  private @Nullable JsonGenerator kept;

  Rejects(ReadPlan plan, ReaderSettings settings) {
    this.plan = plan;
    this.settings = settings;
  }

  void add(Batch batch) {
    for (Rejection rejection : batch.rejections) {
      long line = batch.firstLine + rejection.line();
      if (count < FirstFaults.SHOWN) {
        first.add(batch.file.at(line), rejection.fault());
      }
      if (settings.strict()) {
        throw Notices.refusal(
            first.shown().get(0) + "\nWithout --strict, it would be counted and skipped.");
      }
      if (settings.rejects() != null) {
        keep(batch.file, line, rejection);
      }
      count++;
    }
  }

  long count() {
    return count;
  }

  /** Writes the file of rejects, and then reports them or refuses the tape. */
  void finish(long events, Consumer<String> notices) {
    OutputFile file = settings.rejects();
    if (file != null) {
      file.write(this::copyTo);
    }
    String share = "%s of %s".formatted(Words.number(count), Words.count(count + events, "record"));
    if (count > events) {
      throw first.refusal(plan.name() + ": " + share + " cannot be read.", plan.files());
    }
    if (count > 0) {
      first.shown().forEach(notices);
      notices.accept(
          "Rejected "
              + share
              + (file == null ? ". --rejects FILE keeps them." : ", kept in " + file.path() + "."));
    }
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(kept);
    if (folder != null) {
      folder.close();
    }
  }

  private void keep(TapeFile file, long line, Rejection rejection) {
    try {
      if (kept == null) {
        folder = Scratch.folder();
        kept = new JsonFactory().createGenerator(Files.newOutputStream(draft(folder)));
        kept.setRootValueSeparator(null);
      }
      kept.writeStartObject();
      kept.writeStringField("schema", SCHEMA);
      kept.writeStringField("file", file.input().given());
      kept.writeNumberField("line", line);
      kept.writeStringField("reason", Decoded.Rejected.of(rejection.fault()).reason());
      kept.writeStringField("record", rejection.text());
      kept.writeEndObject();
      kept.writeRaw('\n');
    } catch (IOException e) {
      throw new RunFailedException("Cannot keep the rejects: " + e.getMessage() + ".", e);
    }
  }

  private void copyTo(OutputStream out) throws IOException {
    if (kept != null && folder != null) {
      kept.close();
      Files.copy(draft(folder), out);
    }
  }

  private static Path draft(Scratch folder) {
    return folder.path().resolve("rejects");
  }
}
