package io.slackwater.tape.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.slackwater.decode.KafkaFields;
import io.slackwater.files.OutputFile;
import io.slackwater.files.Scratch;
import io.slackwater.message.BadInputException;
import io.slackwater.message.RunFailedException;
import io.slackwater.message.Words;
import io.slackwater.tape.Notices;
import io.slackwater.tape.format.TapeFile;
import io.slackwater.tape.guess.ReadPlan;
import io.slackwater.time.Timestamps;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Counts the rejected records of one pass, shows the first few, and keeps them all if asked. */
public final class Rejects implements AutoCloseable {
  public static final int SHOWN = 5;

  private static final String SCHEMA = "slackwater.reject/1";

  private final ReadPlan plan;
  private final List<String> first = new ArrayList<>();
  private long count;
  private @Nullable Scratch folder;
  private @Nullable JsonGenerator kept;

  Rejects(ReadPlan plan) {
    this.plan = plan;
  }

  /** Refuses a tape, with the likely cause. */
  public static BadInputException mostlyUnreadable(
      String verdict, List<String> first, List<TapeFile> files) {
    String reasons = String.join("\n", first);
    String advice;
    if (reasons.contains("binary")) {
      advice = KafkaFields.DECODING_ADVICE;
    } else if (reasons.contains("the value is not JSON")) {
      advice =
          "Fields are read from JSON values. For other values, give --event-time kafka.timestamp.";
    } else if (reasons.contains("not a time") || reasons.contains(Timestamps.OUT_OF_RANGE)) {
      advice =
          "Is that the right field? If so, describe its times with --time-format or --time-unit.";
    } else if (reasons.contains("not a number")) {
      advice = "Name another field with --value, or give --value none.";
    } else if (reasons.contains("no event time") || reasons.contains("no arrival time")) {
      advice = "Are --event-time and --arrival-time the right fields?";
    } else {
      advice =
          "It was read as " + files.get(0).format() + ". If that is wrong, give --input-format.";
    }
    return Notices.refusal(verdict + "\n" + reasons + "\n" + advice);
  }

  void add(Batch batch) {
    for (Rejection rejection : batch.rejections) {
      long line = batch.firstLine + rejection.line();
      if (first.size() < SHOWN) {
        first.add(batch.file.at(line) + ": " + rejection.reason());
      }
      if (plan.settings().strict()) {
        throw Notices.refusal(
            first.get(0) + "\nWithout --strict, it would be counted and skipped.");
      }
      if (plan.settings().rejects() != null) {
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
    OutputFile file = plan.settings().rejects();
    if (file != null) {
      file.write(this::copyTo);
    }
    String share = "%s of %s".formatted(Words.number(count), Words.count(count + events, "record"));
    if (count > events) {
      throw mostlyUnreadable(plan.name() + ": " + share + " cannot be read.", first, plan.files());
    }
    if (count > 0) {
      first.forEach(notices);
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
      kept.writeStringField("reason", rejection.reason().replace('\n', ' '));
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
