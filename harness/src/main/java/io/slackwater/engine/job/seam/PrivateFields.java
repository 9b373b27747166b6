package io.slackwater.engine.job.seam;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.api.common.io.GenericInputFormat;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.core.io.GenericInputSplit;

/** Reads what a job gave to Flink, where Flink has no getter. */
public final class PrivateFields {
  private PrivateFields() {}

  /** Empty unless the source is Flink's Kafka source. */
  @SuppressWarnings("unchecked")
  public static <T> Optional<KafkaRecordDeserializationSchema<T>> deserializerOf(
      CapturedJob.Assigner<T> source) {
    return source.source() instanceof KafkaSource<?> kafka
        ? Optional.of((KafkaRecordDeserializationSchema<T>) read(kafka, "deserializationSchema"))
        : Optional.empty();
  }

  /** Empty unless the source is Flink's Kafka source. */
  public static Optional<String> propertyOf(CapturedJob.Assigner<?> source, String name) {
    return source.source() instanceof KafkaSource<?> kafka
        ? Optional.ofNullable(((Properties) read(kafka, "props")).getProperty(name))
        : Optional.empty();
  }

  /** The rows of a source that stands for SQL's VALUES. Call it once. */
  public static <T> List<T> valuesOf(CapturedJob.Assigner<T> source) {
    var rows = new ArrayList<T>();
    try {
      @SuppressWarnings("unchecked")
      var format = (GenericInputFormat<T>) read(requireNonNull(source.source()), "format");
      format.open(new GenericInputSplit(0, 1));
      while (!format.reachedEnd()) {
        rows.add(format.nextRecord(null));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  static Object read(Object owner, String field) {
    try {
      return FieldUtils.readField(owner, field, true);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
