package io.slackwater.decode.schema;

import static java.util.Objects.requireNonNull;

import io.slackwater.decode.Encoding;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.decode.RetriableException;
import io.slackwater.decode.field.StoredTypes;
import io.slackwater.decode.json.JsonBytes;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.message.UnreadableException;
import io.slackwater.message.UnreadableException.Code;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.settings.TextFiles;
import io.slackwater.settings.Variables;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Decodes values by their writer's schema: one for them all, or the one that each {@link Frame}
 * names. With neither, values are JSON.
 */
public final class Schemas implements Encoding {
  private static final long serialVersionUID = 1L;

  public static final Key FILE =
      new Key(
          "schema",
          "FILE",
          "Values are bare, and written with this .avsc, .proto or descriptor set.");
  public static final Key MESSAGE =
      new Key("message", "NAME", "Which Protobuf message of that schema the values hold.");
  public static final List<Key> KEYS = Key.all(RegistryClient.KEYS, List.of(FILE, MESSAGE));

  private static final SchemaId BARE =
      new SchemaId("", SchemaId.Part.VALUE, WriterSchema.BARE, null);

  /** Finds the schemas of framed values. */
  public interface Lookup extends Serializable {
    /**
     * Null if there is none with this id.
     *
     * @throws RetriableException if that cannot be told now
     */
    @Nullable WriterSchema find(SchemaId id);
  }

  private final @Nullable WriterSchema bare;
  private final @Nullable Lookup lookup;
  private final transient Map<SchemaId, WriterSchema.Reader> readers = new ConcurrentHashMap<>();

  public Schemas(@Nullable WriterSchema bare, @Nullable Lookup lookup) {
    this.bare = bare;
    this.lookup = lookup;
    if (bare != null) {
      readers.put(BARE, bare.reader());
    }
  }

  /** Reads the schema's file, if one is named. It opens no connection. */
  public static Schemas from(Settings settings, Variables variables) {
    return new Schemas(
        bare(settings),
        RegistryClient.isNamed(settings)
            ? new Registry(RegistryClient.from(settings, variables))
            : null);
  }

  /** The schema in the file that the settings name. */
  public static @Nullable WriterSchema bare(Settings settings) {
    if (settings.has(FILE) && RegistryClient.isNamed(settings)) {
      throw settings.problem(
          FILE, "is for bare values, and schema-registry for framed ones. Give only one of them.");
    }
    if (settings.has(RegistryClient.PROPERTIES) && !RegistryClient.isNamed(settings)) {
      throw settings.problem(
          RegistryClient.PROPERTIES,
          "holds a registry's properties. Give its URL with --schema-registry.");
    }
    if (settings.has(MESSAGE) && !settings.has(FILE)) {
      throw settings.problem(MESSAGE, "picks a message from a file. Name the file with --schema.");
    }
    String message = settings.text(MESSAGE).orElse("").strip().replaceFirst("^\\.", "");
    return settings
        .path(FILE)
        .map(file -> SchemaFile.read(file, message, TextFiles.encoding(settings)))
        .orElse(null);
  }

  /** What a tape has to store, so that the message's key or value can be read anywhere. */
  public @Nullable WriterSchema neededBy(KafkaMessage message, boolean ofKey) {
    Frame frame = Frame.of(message, ofKey);
    if (lookup == null || frame == null || !frame.isPossible()) {
      return bare;
    }
    return ofKey && decodedKey(message) == null ? null : lookup.find(frame.id());
  }

  @Override
  public byte[] value(KafkaMessage message) throws UnreadableException {
    Frame frame = frameOf(message, false);
    if (frame == null) {
      return requireNonNull(message.value());
    }
    WriterSchema.Reader reader = readerOf(frame);
    if (reader == null) {
      throw new UnreadableException(
          frame.isPossible() ? Code.UNKNOWN_SCHEMA : Code.NOT_OF_SCHEMA,
          "the value names "
              + frame.id()
              + ", which the registry does not have, or does not let this user read.");
    }
    try {
      return reader.json(frame);
    } catch (IOException | RuntimeException e) {
      throw new UnreadableException(
          Code.NOT_OF_SCHEMA,
          "the value does not fit %s: %s.%s"
              .formatted(
                  bare == null ? frame.id() : bare.name(),
                  Printable.cause(e, 100),
                  bare != null && namesSchema(message)
                      ? " If a registry framed it, give --schema-registry."
                      : ""));
    }
  }

  @Override
  public byte[] key(KafkaMessage message) {
    return Objects.requireNonNullElse(decodedKey(message), message.key());
  }

  @Override
  public StoredTypes storedTypes(KafkaMessage message, boolean ofKey) {
    Frame frame = frameOf(message, ofKey);
    WriterSchema.Reader reader = frame == null ? null : readerOf(frame);
    try {
      return reader == null ? StoredTypes.NONE : reader.storedTypes(requireNonNull(frame));
    } catch (IOException ofAnotherSchema) {
      return StoredTypes.NONE;
    }
  }

  @Override
  public boolean isBinary() {
    return bare != null || lookup != null;
  }

  /** Whether the value has an id that a registry may have given. */
  public static boolean namesSchema(KafkaMessage message) {
    Frame frame = Frame.of(message, false);
    return frame != null && frame.isPossible();
  }

  /** Whether the value seems to need a registry. Framed JSON is read without one. */
  public static boolean looksFramed(KafkaMessage message) {
    Frame frame = Frame.of(message, false);
    return frame != null
        && frame.isPossible()
        && frame.from() < frame.bytes().length
        && frame.bytes()[frame.from()] != '{';
  }

  // A binary number can look framed, so a key that does not decode stays as it is.
  private byte @Nullable [] decodedKey(KafkaMessage message) {
    Frame frame = frameOf(message, true);
    WriterSchema.Reader reader = frame == null ? null : readerOf(frame);
    try {
      return reader == null ? null : JsonBytes.unquoted(reader.json(requireNonNull(frame)));
    } catch (IOException | RuntimeException e) {
      return null;
    }
  }

  private @Nullable Frame frameOf(KafkaMessage message, boolean ofKey) {
    if (bare != null) {
      return ofKey ? null : new Frame(BARE, requireNonNull(message.value()), 0, false);
    }
    return lookup == null ? null : Frame.of(message, ofKey);
  }

  private WriterSchema.@Nullable Reader readerOf(Frame frame) {
    WriterSchema.Reader reader = readers.get(frame.id());
    WriterSchema schema =
        reader == null && lookup != null && frame.isPossible() ? lookup.find(frame.id()) : null;
    return schema == null ? reader : readers.computeIfAbsent(frame.id(), id -> parsed(schema, id));
  }

  private static WriterSchema.Reader parsed(WriterSchema schema, SchemaId id) {
    try {
      return schema.reader();
    } catch (BadInputException e) {
      if (!id.isOfKey()) {
        throw e;
      }
      return frame -> {
        throw new IOException(e);
      };
    }
  }

  private Object readResolve() {
    return new Schemas(bare, lookup);
  }
}
