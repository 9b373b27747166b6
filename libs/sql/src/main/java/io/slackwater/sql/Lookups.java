package io.slackwater.sql;

import static java.util.stream.Collectors.joining;

import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import java.util.stream.IntStream;
import org.apache.flink.table.data.GenericRowData;
import org.jspecify.annotations.Nullable;

/**
 * How one run's lookups in one table fared. A record that finds no row may never reach a window.
 */
final class Lookups {
  private long made;
  private long missed;
  private String firstMissed = "";

  void add(@Nullable Object missingKey) {
    made++;
    if (missingKey instanceof GenericRowData key && missed++ == 0) {
      firstMissed =
          IntStream.range(0, key.getArity())
              .mapToObj(i -> String.valueOf(key.getField(i)))
              .collect(joining(", "));
    }
  }

  String warning(String table) {
    return (missed == 0
            ? ""
            : "%s of %s in %s found no row, first for the key %s. "
                .formatted(
                    Words.number(missed),
                    Words.count(made, "lookup"),
                    table,
                    Printable.quoted(firstMissed)))
        + "The contents of the lookup table %s are taken not to change.".formatted(table);
  }
}
