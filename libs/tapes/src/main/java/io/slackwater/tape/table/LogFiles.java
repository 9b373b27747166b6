package io.slackwater.tape.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slackwater.decode.avro.AvroBlocks;
import io.slackwater.decode.avro.AvroJson;
import io.slackwater.message.Printable;
import io.slackwater.tape.parquet.JsonRows;
import io.slackwater.tape.parquet.ParquetFile;
import io.slackwater.tape.parquet.TableColumn;
import java.io.IOException;
import java.io.Reader;
import java.net.URLDecoder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** Reads the JSON, Avro and Parquet that tables' logs are made of. */
final class LogFiles {
  static final ObjectMapper JSON =
      new ObjectMapper()
          .setDefaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private LogFiles() {}

  /** The matches of a folder's names, in order. None if there is no such folder. */
  static List<MatchResult> in(Path folder, Pattern names) {
    return Stream.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0]))
        .sorted()
        .map(names::matcher)
        .filter(Matcher::matches)
        .map(Matcher::toMatchResult)
        .toList();
  }

  /** Delta and Spark write their paths as URIs. */
  static String unescaped(String uri) {
    return URLDecoder.decode(
        uri.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
  }

  /** Why a file could not be read, as a clause. */
  static String fault(Exception thrown) {
    if (thrown instanceof JsonParseException || thrown.getCause() instanceof JsonParseException) {
      return "it has broken JSON";
    }
    if (!(thrown instanceof JsonMappingException misfit)) {
      return Printable.cause(thrown, 150);
    }
    String field =
        misfit.getPath().stream()
            .map(JsonMappingException.Reference::getFieldName)
            .filter(Objects::nonNull)
            .collect(joining("."));
    return field.isEmpty()
        ? "it has an entry that is no object"
        : Printable.quoted(field) + " is missing, or of the wrong type";
  }

  static <T> List<T> json(Reader text, Class<T> type) throws IOException {
    try (MappingIterator<T> values = JSON.readerFor(type).readValues(text)) {
      return List.copyOf(values.readAll());
    }
  }

  static <T> List<T> avro(Path file, Class<T> type) throws IOException {
    var records = new ArrayList<T>();
    try (var blocks = new AvroBlocks(file.toFile())) {
      for (byte[] block; (block = blocks.take()) != null; ) {
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(block, null);
        for (long left = blocks.getBlockCount(); left > 0; left--) {
          records.add(JSON.readValue(AvroJson.next(blocks.getSchema(), in), type));
        }
      }
    }
    return List.copyOf(records);
  }

  static <T> List<T> parquet(Path file, TableColumn wanted, Class<T> type) throws IOException {
    var records = new ArrayList<T>();
    try (FileChannel channel = FileChannel.open(file)) {
      var parquet = new ParquetFile(channel);
      var rows = new JsonRows(parquet, wanted.renamed(parquet.schema()));
      for (byte[] row; (row = rows.next()) != null; ) {
        records.add(JSON.readValue(row, type));
      }
    }
    return records;
  }
}
