package io.slackwater.decode.protobuf;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.Any;
import com.google.protobuf.BoolValue;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Duration;
import com.google.protobuf.Struct;
import com.google.protobuf.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Protobuf files, linked to each other and to the types that registries take for granted. */
public final class ProtoFiles {
  private static final List<String> BUILT_IN =
      List.of(
          "package confluent.type; message Decimal { bytes value = 1; int32 scale = 3; }",
          """
          package google.type;
          message Decimal { string value = 1; }
          message Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; }
          message Date { int32 year = 1; int32 month = 2; int32 day = 3; }""");

  private final List<FileDescriptor> linked = new ArrayList<>();
  private final List<FileDescriptor> own;

  /** Each file comes after those that it imports. */
  public ProtoFiles(List<FileDescriptorProto> files) {
    Stream.of(
            Timestamp.getDescriptor(),
            Duration.getDescriptor(),
            BoolValue.getDescriptor(),
            Struct.getDescriptor(),
            Any.getDescriptor())
        .forEach(type -> linked.add(type.getFile()));
    BUILT_IN.forEach(text -> link(ProtoText.describe("built in", "syntax = 'proto3'; " + text)));
    own = files.stream().map(this::link).toList();
    messages(own).flatMap(type -> type.getFields().stream()).forEach(ProtoFiles::requireKnownType);
  }

  /** The last file. */
  public FileDescriptor main() {
    return own.get(own.size() - 1);
  }

  /** The message of this name, with or without its package; with no name, the main file's only. */
  public Descriptor message(String name) {
    List<Descriptor> found =
        name.isEmpty() ? main().getMessageTypes() : named(type -> type.getFullName().equals(name));
    if (found.isEmpty()) {
      found = named(type -> type.getFullName().endsWith("." + name));
    }
    if (found.size() != 1) {
      throw new IllegalArgumentException(
          "--message has to name one of its messages: "
              + messages(List.of(main())).map(Descriptor::getFullName).collect(joining(", ")));
    }
    return found.get(0);
  }

  private List<Descriptor> named(Predicate<Descriptor> test) {
    return messages(own).filter(test).toList();
  }

  private FileDescriptor link(FileDescriptorProto file) {
    try {
      linked.add(FileDescriptor.buildFrom(file, linked.toArray(FileDescriptor[]::new), true));
      return linked.get(linked.size() - 1);
    } catch (DescriptorValidationException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  // A registry hands out none of Google's files, so a field of another of their types is empty.
  private static void requireKnownType(FieldDescriptor field) {
    String type = field.toProto().getTypeName();
    if (field.getType() == FieldDescriptor.Type.MESSAGE
        && field.getMessageType().getFile().getName().endsWith(".placeholder.proto")
        && !type.matches("\\.?google\\..*")) {
      throw new IllegalArgumentException(
          "%s has the type %s, which is not defined. Is an imported file missing?"
              .formatted(field.getFullName(), type));
    }
  }

  private static Stream<Descriptor> messages(List<FileDescriptor> files) {
    return files.stream().flatMap(file -> withNested(file.getMessageTypes()));
  }

  private static Stream<Descriptor> withNested(List<Descriptor> types) {
    return types.stream()
        .filter(type -> !type.getOptions().getMapEntry())
        .flatMap(type -> Stream.concat(Stream.of(type), withNested(type.getNestedTypes())));
  }
}
