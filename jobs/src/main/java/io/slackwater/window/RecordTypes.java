package io.slackwater.window;

import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;

/** Flink types for generic records, whose type arguments Flink cannot find out by itself. */
public final class RecordTypes {
  private RecordTypes() {}

  /** The type of {@code record}, with the given types for its generic fields. */
  @SuppressWarnings("unchecked") // The caller's field types supply the erased type arguments.
  public static <R> TypeInformation<R> of(
      Class<? extends Record> record, Map<String, TypeInformation<?>> genericFields) {
    var fields = new HashMap<>(genericFields);
    for (var component : record.getRecordComponents()) {
      fields.computeIfAbsent(component.getName(), name -> TypeInformation.of(component.getType()));
    }
    return (TypeInformation<R>) Types.POJO(record, fields);
  }
}
