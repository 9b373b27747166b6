package io.slackwater.testkit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.slackwater.decode.KafkaMessage;
import io.slackwater.message.Notice;
import io.slackwater.message.Printable;
import io.slackwater.runner.MessageReader;
import io.slackwater.runner.Rejections;
import io.slackwater.runner.SourceRecords;
import io.slackwater.runner.SourceSetup;
import io.slackwater.runner.StepNames;
import io.slackwater.runner.seam.CapturedJob;
import io.slackwater.runner.seam.Deserializer;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.settings.Variables;
import io.slackwater.tape.TapeListener;
import io.slackwater.tape.TapeMessages;
import io.slackwater.tape.format.InputFile;
import io.slackwater.tape.read.Tapes;
import io.slackwater.testkit.TestTape;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is behind a {@link TestTape}. */
public final class KitTape implements TestTape {
  private static final Logger LOG = LoggerFactory.getLogger(TestTape.class);

  private final List<Path> files;
  private final List<Written> written = new ArrayList<>();
  private Settings settings = Settings.EMPTY.with(Tapes.STRICT, "true");
  private @Nullable DeserializationSchema<?> deserializer;
  private boolean namesPartitions;

  private record Written(Instant arrival, int partition, Object event) {}

  public KitTape(List<Path> files) {
    this.files = files;
  }

  @Override
  public TestTape set(String flag, String value) {
    List<String> known = Tapes.JOB_KEYS.stream().map(Key::name).toList();
    if (!known.contains(flag)) {
      throw new IllegalArgumentException(
          Printable.quoted(flag) + " is not one of " + String.join(", ", known) + ".");
    }
    settings = settings.with(Tapes.JOB_KEYS.get(known.indexOf(flag)), value);
    return this;
  }

  @Override
  public TestTape decodeWith(DeserializationSchema<?> deserializer) {
    this.deserializer = requireNonNull(deserializer);
    return this;
  }

  @Override
  public TestTape add(Instant arrival, Object event) {
    return add(new Written(arrival, 0, requireNonNull(event)));
  }

  @Override
  public TestTape add(Instant arrival, int partition, Object event) {
    namesPartitions = true;
    return add(new Written(arrival, partition, requireNonNull(event)));
  }

  private TestTape add(Written event) {
    Instant arrival = event.arrival();
    if (!files.isEmpty()) {
      throw new IllegalStateException("A recorded tape takes no more events. Start from empty().");
    }
    if (!written.isEmpty() && arrival.isBefore(written.get(written.size() - 1).arrival())) {
      throw new IllegalArgumentException(
          arrival
              + " is before the previous arrival. Add events in the order in which they arrive.");
    }
    written.add(event);
    return this;
  }

  <T> SourceRecords<T> decode(CapturedJob job, CapturedJob.Assigner<T> source) {
    if (files.isEmpty()) {
      return decodeWritten(job, source);
    }
    List<InputFile> inputs = InputFile.all(files, InputStream.nullInputStream());
    try (TapeMessages tape =
        Tapes.forJob(
            inputs, settings, new Variables(System.getenv()), new Logged(), values -> {})) {
      SourceRecords<T> records =
          records(job, source, tape.layout().partitions(), MessageReader.prefixOf(tape));
      reader(job, source, records)
          .orElseThrow(
              () ->
                  new IllegalArgumentException(
                      Printable.quoted(source.name())
                          + " is no Kafka source, so its tape needs decodeWith(deserializer)."))
          .readAll(tape, message -> message, share -> {});
      return records;
    }
  }

  private <T> SourceRecords<T> decodeWritten(CapturedJob job, CapturedJob.Assigner<T> source) {
    List<String> partitions = written.stream().map(this::partitionOf).distinct().toList();
    String prefix = "The tape of " + Printable.quoted(source.name()) + ", event ";
    SourceRecords<T> records = records(job, source, partitions, prefix);
    Optional<MessageReader<T>> reader =
        written.stream().anyMatch(each -> bytesOf(each) != null)
            ? reader(job, source, records)
            : Optional.empty();
    Class<T> type = source.type().getTypeClass();
    for (int i = 0; i < written.size(); i++) {
      Written each = written.get(i);
      long millis = each.arrival().toEpochMilli();
      String partition = partitionOf(each);
      if (reader.isPresent() && bytesOf(each) != null) {
        var message =
            new KafkaMessage(
                source.topics().names().stream().findFirst().orElse(source.name()),
                each.partition(),
                i,
                millis,
                null,
                bytesOf(each),
                List.of());
        reader.get().read(message, millis, partition, i + 1);
      } else if (type.isInstance(each.event())) {
        records.add(type.cast(each.event()), millis, millis, partition, "", i + 1);
      } else {
        throw new IllegalArgumentException(
            "%s%d is a %s, and the source emits %s."
                .formatted(
                    prefix, i + 1, each.event().getClass().getSimpleName(), type.getSimpleName()));
      }
    }
    return records;
  }

  private <T> Optional<MessageReader<T>> reader(
      CapturedJob job, CapturedJob.Assigner<T> source, SourceRecords<T> records) {
    return Optional.<Serializable>ofNullable(deserializer)
        .or(() -> Deserializer.ofSource(source))
        .map(found -> new MessageReader<>(job, found, records));
  }

  private static <T> SourceRecords<T> records(
      CapturedJob job, CapturedJob.Assigner<T> source, List<String> partitions, String prefix) {
    return SourceRecords.of(
        job,
        source,
        new StepNames<>("source", job.sources()).nameOf(source),
        partitions,
        SourceSetup.of(job, source),
        new Rejections(prefix, true));
  }

  private String partitionOf(Written each) {
    return namesPartitions ? Integer.toString(each.partition()) : "";
  }

  private static byte @Nullable [] bytesOf(Written each) {
    return each.event() instanceof String text
        ? text.getBytes(UTF_8)
        : each.event() instanceof byte[] bytes ? bytes : null;
  }

  private static final class Logged implements TapeListener {
    @Override
    public void accept(Notice notice) {
      LOG.warn(notice.text());
    }

    @Override
    public void progress(double share) {}
  }
}
