package io.slackwater.decode.json;

import com.fasterxml.jackson.core.JsonGenerator;
import io.slackwater.decode.Field;
import io.slackwater.decode.Fields;
import io.slackwater.message.UnreadableException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;

/** Takes the wanted fields from a JSON object. */
public final class JsonDecoder {
  public static final int DEEPEST = 200;

  private final Fields row;
  private final JsonScanner scanner;
  private final JacksonWalk walk;

  public JsonDecoder(Fields row) {
    this.row = row;
    var root = new JsonPath(row.wanted());
    this.scanner = new JsonScanner(row, root);
    this.walk = new JacksonWalk(row, root);
  }

  /** Fills the row anew. */
  public void read(byte[] bytes, int from, int to) throws UnreadableException {
    row.clear();
    if (!scanner.read(bytes, from, to)) {
      row.clear();
      walk.read(bytes, from, to);
    }
  }

  public static UnreadableException tooDeep() {
    return UnreadableException.stoppingTape(
        "nested more than " + DEEPEST + " deep, which is the limit.");
  }

  /** A flat object of these cells, each named by its whole path. */
  public static byte[] write(List<Field> cells) {
    var out = new ByteArrayOutputStream();
    var written = new HashSet<String>();
    try (JsonGenerator json = JacksonWalk.JSON.createGenerator(out)) {
      json.writeStartObject();
      for (Field cell : cells) {
        if (written.add(cell.field())) {
          json.writeFieldName(cell.field());
          writeValue(cell, json);
        }
      }
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  private static void writeValue(Field cell, JsonGenerator json) throws IOException {
    BigDecimal number = cell.number();
    if (cell.kind() == Field.Kind.NULL) {
      json.writeNull();
    } else if (number != null && number.toString().equals(cell.text())) {
      json.writeNumber(number);
    } else {
      json.writeString(cell.text());
    }
  }
}
