package io.slackwater.report;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.slackwater.message.Words;
import io.slackwater.time.Instants;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Instant;
import java.util.function.Function;

/** Writes records as JSON: instants in ISO-8601, constants as words, decimals in full. */
public final class Json {
  // ASCII only, so that a tape's text cannot steer a terminal.
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addModule(
              new SimpleModule()
                  .addSerializer(Instant.class, new AsText<>(Instants::iso))
                  .addSerializer(Enum.class, new AsText<>(Words::of)))
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  private Json() {}

  /** On one line and in few bytes, for a page and not a terminal. */
  public static String compact(Record document) {
    try {
      return MAPPER
          .writer()
          .without(JsonWriteFeature.ESCAPE_NON_ASCII)
          .writeValueAsString(document);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void write(Object document, Writer out) throws IOException {
    var separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withArrayEmptySeparator("");
    var indenter = new DefaultIndenter("  ", "\n");
    MAPPER
        .writer(
            new DefaultPrettyPrinter(separators)
                .withObjectIndenter(indenter)
                .withArrayIndenter(indenter))
        .writeValue(out, document);
    out.write('\n');
  }

  private static final class AsText<T> extends JsonSerializer<T> {
    private final Function<T, String> spelling;

    AsText(Function<T, String> spelling) {
      this.spelling = spelling;
    }

    @Override
    public void serialize(T value, JsonGenerator json, SerializerProvider provider)
        throws IOException {
      json.writeString(spelling.apply(value));
    }
  }
}
