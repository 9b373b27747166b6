package io.slackwater.sql.seam;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.slackwater.runner.InPlay;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.lang3.function.Failable;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.LookupFunction;
import org.apache.flink.table.types.logical.RowType;

/** A lookup table's contents, which never change. Each run gets a copy, so they travel as JSON. */
public final class LookupRows extends LookupFunction {
  private static final long serialVersionUID = 1L;

  private final String table;
  private final RowType columns;
  private final int[] primaryKey;
  private final int[] lookupKey;
  private final byte[][] contents;
  private transient Map<RowData, List<RowData>> index = Map.of();

  /** Of rows that share a primary key, the last counts. */
  public LookupRows(
      String table, RowType columns, int[] primaryKey, int[] lookupKey, List<byte[]> contents) {
    this.table = table;
    this.columns = columns;
    this.primaryKey = primaryKey.clone();
    this.lookupKey = lookupKey.clone();
    this.contents = contents.toArray(byte[][]::new);
  }

  /** Reads rows as {@link #open} will. */
  @SuppressWarnings("NullAway") // It does not look at its context.
  public static DeserializationSchema<RowData> reader(RowType columns) {
    DeserializationSchema<RowData> reader =
        TableSources.jsonReader(columns, TimestampFormat.ISO_8601);
    Failable.run(() -> reader.open(null));
    return reader;
  }

  @Override
  public void open(FunctionContext context) throws IOException {
    DeserializationSchema<RowData> reader = reader(columns);
    var rows = new LinkedHashMap<Object, GenericRowData>();
    for (byte[] json : contents) {
      var row = (GenericRowData) reader.deserialize(json);
      rows.put(primaryKey.length == 0 ? rows.size() : fields(row, primaryKey), row);
    }
    index =
        rows.values().stream()
            .collect(groupingBy(row -> fields(row, lookupKey), mapping(row -> row, toList())));
  }

  @Override
  public Collection<RowData> lookup(RowData key) {
    List<RowData> rows = index.getOrDefault(key, List.of());
    InPlay.here().lookedUp(table, rows.isEmpty() ? key : null);
    return rows;
  }

  private static RowData fields(GenericRowData row, int[] positions) {
    return GenericRowData.of(IntStream.of(positions).mapToObj(row::getField).toArray());
  }
}
