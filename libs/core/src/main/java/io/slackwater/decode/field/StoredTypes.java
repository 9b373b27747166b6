package io.slackwater.decode.field;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a file stores its timestamps, enums and decimals, which their JSON no longer shows. A list or
 * a map has the type of its elements.
 *
 * @param perSecond the unit of a timestamp; 0 for anything else
 * @param numbers those of a Protobuf enum's names
 * @param decimalMark that of a number which is written as text; null if it is not known
 */
public record StoredTypes(
    long perSecond,
    Map<String, Integer> numbers,
    @Nullable DecimalMark decimalMark,
    Map<String, StoredTypes> fields) {
  /** In place of a unit, for a field that is stored in several. */
  public static final long MIXED = -1;

  public static final StoredTypes NONE = new StoredTypes(0, Map.of());

  public StoredTypes(long perSecond, Map<String, StoredTypes> fields) {
    this(perSecond, Map.of(), null, fields);
  }

  public StoredTypes of(String field) {
    return fields.getOrDefault(field, NONE);
  }

  /** These together with others of the same fields. */
  public StoredTypes and(StoredTypes others) {
    var both = new HashMap<>(fields);
    others.fields.forEach((name, types) -> both.merge(name, types, StoredTypes::and));
    boolean differ = perSecond != 0 && others.perSecond != 0 && perSecond != others.perSecond;
    return new StoredTypes(
        differ ? MIXED : perSecond == 0 ? others.perSecond : perSecond,
        numbers.isEmpty() ? others.numbers : numbers,
        decimalMark == others.decimalMark ? decimalMark : null,
        both);
  }
}
