package io.slackwater.decode.protobuf;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.WireFormat;
import io.slackwater.decode.field.StoredTypes;
import io.slackwater.decode.json.JsonBytes;
import io.slackwater.decode.json.JsonDecoder;
import io.slackwater.decode.json.Spellings;
import io.slackwater.message.Words;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns Protobuf's binary form into JSON. A zero that was left out of the bytes is written. */
public final class ProtobufJson {
  private static final int MONEY_SCALE = 9;

  /** Each is an object once it is parsed. A message of Kafka's usual 1 MB cannot hold more. */
  private static final int MOST_FIELDS = 1 << 19;

  private final JsonGenerator json;

  private ProtobufJson(JsonGenerator json) {
    this.json = json;
  }

  public static byte[] of(Descriptor type, byte[] bytes, int from) throws IOException {
    if (bytes.length - from > 2 * MOST_FIELDS) {
      countFields(type, CodedInputStream.newInstance(bytes, from, bytes.length - from), 0, 0);
    }
    var in = CodedInputStream.newInstance(bytes, from, bytes.length - from);
    Message message = DynamicMessage.parseFrom(type, in);
    in.checkLastTagWas(0);
    return JsonBytes.of(json -> new ProtobufJson(json).write(message));
  }

  /** A message's type, and where it starts. */
  public record Indexed(Descriptor type, int from) {}

  /** For a message that opens with a registry's indexes, which pick its type from the file. */
  public static Indexed indexed(FileDescriptor file, byte[] bytes, int from) throws IOException {
    var in = CodedInputStream.newInstance(bytes, from, bytes.length - from);
    // No indexes stand for the first message.
    int count = in.readSInt32();
    Descriptor type = pick(file.getMessageTypes(), count <= 0 ? count : in.readSInt32());
    for (int i = 1; i < count; i++) {
      type = pick(type.getNestedTypes(), in.readSInt32());
    }
    return new Indexed(type, from + in.getTotalBytesRead());
  }

  public static StoredTypes storedTypes(Descriptor type) {
    return storedTypes(type, new HashMap<>());
  }

  // A message may hold itself, so each is noted before its fields are.
  private static StoredTypes storedTypes(Descriptor type, Map<Descriptor, StoredTypes> known) {
    if (known.putIfAbsent(type, StoredTypes.NONE) == null) {
      var fields = new HashMap<String, StoredTypes>();
      for (FieldDescriptor field : type.getFields()) {
        if (field.getJavaType() == FieldDescriptor.JavaType.ENUM) {
          Map<String, Integer> numbers =
              field.getEnumType().getValues().stream()
                  .collect(toMap(EnumValueDescriptor::getName, EnumValueDescriptor::getNumber));
          fields.put(field.getName(), new StoredTypes(0, numbers, null, Map.of()));
        } else if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
          StoredTypes inner = storedTypes(field.getMessageType(), known);
          fields.put(field.getName(), field.isMapField() ? inner.of("value") : inner);
        }
      }
      known.put(type, new StoredTypes(0, fields));
    }
    return requireNonNull(known.get(type));
  }

  /** Adds a message's fields to those counted so far, and makes no object for any. */
  private static int countFields(Descriptor type, CodedInputStream in, int before, int depth)
      throws IOException {
    int count = before;
    for (int tag; (tag = in.readTag()) != 0; ) {
      FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
      int start = in.getTotalBytesRead();
      if (field != null
          && field.getType() == FieldDescriptor.Type.MESSAGE
          && depth < JsonDecoder.DEEPEST
          && WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
        int outer = in.pushLimit(in.readRawVarint32());
        count = countFields(field.getMessageType(), in, count, depth + 1);
        in.popLimit(outer);
      } else {
        in.skipField(tag);
        // Packed numbers are small objects, and some are shared.
        count +=
            field != null && field.isPackable() ? (in.getTotalBytesRead() - start) / Long.BYTES : 0;
      }
      if (++count > MOST_FIELDS) {
        throw new IOException(
            "it has over " + Words.number(MOST_FIELDS) + " fields, which is the limit");
      }
    }
    return count;
  }

  private static Descriptor pick(List<Descriptor> types, int index) throws IOException {
    if (index < 0 || index >= types.size()) {
      throw new IOException("the schema has no message at index " + index);
    }
    return types.get(index);
  }

  private void write(Message message) throws IOException {
    String type = message.getDescriptorForType().getFullName();
    if (type.equals("google.protobuf.Timestamp")) {
      json.writeString(Spellings.instant((long) part(message, 1), (int) part(message, 2)));
    } else if (type.equals("confluent.type.Decimal")) {
      byte[] unscaled = ((ByteString) part(message, 1)).toByteArray();
      json.writeNumber(Spellings.decimal(unscaled, (int) part(message, 3)));
    } else if (type.equals("google.protobuf.Value")) {
      writeChosen(message);
    } else if (isWrapper(type)) {
      writeField(message, message.getDescriptorForType().findFieldByNumber(1));
    } else {
      json.writeStartObject();
      for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
        json.writeFieldName(field.getName());
        writeField(message, field);
      }
      if (type.equals("google.type.Money")) {
        BigDecimal nanos = BigDecimal.valueOf((int) part(message, 3), MONEY_SCALE);
        json.writeNumberField("amount", nanos.add(BigDecimal.valueOf((long) part(message, 2))));
      }
      json.writeEndObject();
    }
  }

  private static boolean isWrapper(String type) {
    return type.equals("google.type.Decimal")
        || (type.startsWith("google.protobuf.")
            && (type.endsWith("Value") || type.endsWith(".Struct")));
  }

  // The first of a Value's kinds is null.
  private void writeChosen(Message value) throws IOException {
    FieldDescriptor kind =
        value.getOneofFieldDescriptor(value.getDescriptorForType().getOneofs().get(0));
    if (kind == null || kind.getNumber() == 1) {
      json.writeNull();
    } else {
      writeField(value, kind);
    }
  }

  private void writeField(Message message, FieldDescriptor field) throws IOException {
    if (field.isMapField()) {
      json.writeStartObject();
      for (Object each : (List<?>) message.getField(field)) {
        json.writeFieldName(part((Message) each, 1).toString());
        writeValue(field.getMessageType().findFieldByNumber(2), part((Message) each, 2));
      }
      json.writeEndObject();
    } else if (field.isRepeated()) {
      json.writeStartArray();
      for (Object each : (List<?>) message.getField(field)) {
        writeValue(field, each);
      }
      json.writeEndArray();
    } else if (field.hasPresence() && !message.hasField(field) && !field.hasDefaultValue()) {
      json.writeNull();
    } else {
      writeValue(field, message.getField(field));
    }
  }

  private void writeValue(FieldDescriptor field, Object value) throws IOException {
    switch (field.getType()) {
      case MESSAGE, GROUP -> write((Message) value);
      case ENUM -> {
        var constant = (EnumValueDescriptor) value;
        // One that the schema does not list has no index.
        json.writeString(constant.getIndex() < 0 ? "" + constant.getNumber() : constant.getName());
      }
      case BYTES -> json.writeString(Spellings.bytes(((ByteString) value).toByteArray()));
      case UINT32, FIXED32 -> json.writeNumber(Integer.toUnsignedLong((int) value));
      case UINT64, FIXED64 -> json.writeNumber(Long.toUnsignedString((long) value));
      // With no codec, Jackson still writes strings, numbers and booleans.
      default -> json.writeObject(value);
    }
  }

  private static Object part(Message message, int number) {
    return message.getField(message.getDescriptorForType().findFieldByNumber(number));
  }
}
