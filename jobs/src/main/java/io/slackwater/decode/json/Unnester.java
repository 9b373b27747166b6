package io.slackwater.decode.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.slackwater.decode.field.Field;
import io.slackwater.decode.field.FieldSelection;
import io.slackwater.decode.field.Fields;
import io.slackwater.decode.field.ValueDecoder;
import io.slackwater.message.Printable;
import io.slackwater.message.UnreadableException;
import io.slackwater.message.UnreadableException.Code;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Opens the arrays along a path, and makes a record of each element at its end. {@link #decode}
 * only finds the elements, and {@link #next} reads them in turn.
 */
public final class Unnester implements ValueDecoder {
  private final String path;
  private final List<Level> levels = new ArrayList<>();
  private final Deque<Element> elements = new ArrayDeque<>();
  private boolean foundPath;

  @SuppressWarnings("ArrayRecordComponent")
  private record Element(byte[] json, @Nullable Element enclosing) {}

  /** The objects at one depth of the path: first the value itself, and last the elements. */
  private static final class Level {
    final Fields fields;
    final JsonDecoder decoder;
    final @Nullable EmbeddedJson byWholePath;
    final Fields step;
    final JsonDecoder stepDecoder;
    @Nullable Element latest;

    Level(Fields fields, String prefix, String nextStep) {
      this.fields = fields;
      this.decoder = new JsonDecoder(fields);
      boolean named = !prefix.isEmpty() && fields.wanted().leadsOn(prefix);
      this.byWholePath = named ? new EmbeddedJson(fields, prefix) : null;
      this.step = new Fields(FieldSelection.loosely(List.of(nextStep)));
      this.stepDecoder = new JsonDecoder(step);
    }

    @SuppressWarnings("ReferenceEquality") // What encloses many elements is read once.
    Fields read(Element element) throws UnreadableException {
      if (latest != element) {
        latest = element;
        decoder.decode(element.json(), 0, element.json().length);
        if (byWholePath != null) {
          byWholePath.add(element.json());
        }
      }
      return fields;
    }
  }

  public Unnester(Fields fields, String path) {
    this.path = path;
    List<String> steps = List.of(path.split("\\.", -1));
    for (int depth = 0; depth < steps.size(); depth++) {
      String prefix = String.join(".", steps.subList(0, depth));
      levels.add(new Level(new Fields(fields.wanted()), prefix, steps.get(depth)));
    }
    levels.add(new Level(fields, path, ""));
  }

  @Override
  public void decode(byte[] bytes, int from, int to) throws UnreadableException {
    elements.clear();
    levels.get(levels.size() - 1).fields.clear();
    foundPath = false;
    try {
      open(new Element(Arrays.copyOfRange(bytes, from, to), null), 0);
    } catch (UnreadableException e) {
      elements.clear();
      throw e;
    }
    if (!foundPath) {
      throw new UnreadableException(
          Code.NO_BATCH, "missing " + Printable.quoted(path) + ", which --unnest names.");
    }
  }

  public boolean hasNext() {
    return !elements.isEmpty();
  }

  /** Fills the fields from the next element, and then from what encloses it. */
  public void next() throws UnreadableException {
    Element element = elements.remove();
    int depth = levels.size() - 1;
    Fields fields = levels.get(depth).read(element);
    for (Element outer = element.enclosing(); outer != null; outer = outer.enclosing()) {
      fields.fallBackOn(levels.get(--depth).read(outer));
    }
  }

  /** The element that was read last, even if it is unreadable. */
  public byte[] element() {
    return requireNonNull(levels.get(levels.size() - 1).latest).json();
  }

  private void open(Element object, int depth) throws UnreadableException {
    if (depth == levels.size() - 1) {
      foundPath = true;
      elements.add(object);
      return;
    }
    Level level = levels.get(depth);
    level.stepDecoder.decode(object.json(), 0, object.json().length);
    Field step = level.step.cell(0);
    if (step.isEmpty()) {
      return;
    }
    byte[] inner = Arrays.copyOfRange(step.bytes(), step.from(), step.to());
    List<byte[]> parts = split(Objects.requireNonNullElse(EmbeddedJson.of(inner), inner));
    foundPath |= parts.isEmpty();
    for (byte[] part : parts) {
      open(new Element(part, object), depth + 1);
    }
  }

  /** An array's elements, or else the value itself. An array within it is opened too. */
  private static List<byte[]> split(byte[] json) {
    var parts = new ArrayList<byte[]>();
    try (JsonParser parser = JacksonWalk.JSON.createParser(json)) {
      for (JsonToken token; (token = parser.nextToken()) != null; ) {
        if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
          int start = (int) parser.currentTokenLocation().getByteOffset();
          parser.skipChildren().finishToken();
          byte[] held =
              token == JsonToken.VALUE_STRING
                  ? EmbeddedJson.of(parser.getText().getBytes(UTF_8))
                  : null;
          int end = (int) parser.currentLocation().getByteOffset();
          parts.add(held != null ? held : Arrays.copyOfRange(json, start, end));
        }
      }
      return parts;
    } catch (IOException notJson) {
      // Reading it as a record will say what is wrong with it.
      return List.of(json);
    }
  }
}
