package io.slackwater.sql;

import io.slackwater.rows.OutputRows;
import io.slackwater.sql.ColumnRoles.Role;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.jspecify.annotations.Nullable;

/** One sink of the script, and the queries that fill it. */
record SqlOutput(RowsSink sink, List<QueryPlan> queries) {
  /**
   * The positions of the columns that are compared with the truth's. Rows and their keys have only
   * these.
   */
  List<Integer> compared() {
    List<Integer> leftOut = having(Role.UNREPEATABLE);
    return IntStream.range(0, sink.columns().size())
        .filter(i -> !leftOut.contains(i))
        .boxed()
        .toList();
  }

  Optional<Role> roleOf(String column) {
    return Optional.of(sink.columnNames().indexOf(column)).filter(i -> i >= 0).map(roles()::get);
  }

  List<String> leftOut() {
    return having(Role.UNREPEATABLE).stream().map(sink.columnNames()::get).toList();
  }

  /** The key under which a row replaces an earlier one; null if none does. */
  @Nullable List<Integer> upsertKey() {
    return onlyAppends() ? null : primaryKey().orElse(null);
  }

  boolean onlyAppends() {
    return queries.stream().allMatch(QueryPlan::onlyAppends);
  }

  /** Whether it takes the rows that are behind the watermark, given the rows of its truth. */
  boolean takesLateRows(List<OutputRows.Row> truth) {
    return truth.isEmpty() && queries.stream().allMatch(QueryPlan::readsTheWatermark);
  }

  /**
   * The first key that tells the truth's rows apart: that which the user chose, the sink's, or the
   * query's. Each gains the query's window, unless the sink keeps only one row for it.
   */
  @Nullable List<Integer> rowKey(Optional<List<Integer>> chosen, List<OutputRows.Row> truth) {
    List<Integer> window = having(Role.WINDOW);
    return Stream.of(
            chosen, primaryKey(), queries.get(0).upsertKey(), Optional.of(having(Role.GROUP)))
        .flatMap(Optional::stream)
        .map(
            key ->
                key.equals(upsertKey())
                    ? key
                    : Stream.concat(key.stream(), window.stream()).distinct().sorted().toList())
        .map(key -> key.stream().map(compared()::indexOf).filter(i -> i >= 0).toList())
        .filter(
            key -> truth.stream().map(row -> row.cellsAt(key)).distinct().count() == truth.size())
        .findFirst()
        .orElse(null);
  }

  List<OutputRows.Column> columns() {
    List<Role> roles = roles();
    return compared().stream()
        .map(
            i -> {
              Column column = sink.columns().get(i);
              boolean isAmount =
                  roles.get(i) == Role.TOTAL
                      || (roles.get(i) == Role.FIELD
                          && !OutputRows.Column.isLabel(column.getName()));
              return new OutputRows.Column(
                  column.getName(),
                  isAmount && column.getDataType().getLogicalType().is(LogicalTypeFamily.NUMERIC));
            })
        .toList();
  }

  private Optional<List<Integer>> primaryKey() {
    return sink.primaryKey().map(sink::positionsOf);
  }

  private List<Integer> having(Role role) {
    List<Role> roles = roles();
    return IntStream.range(0, roles.size()).filter(i -> roles.get(i) == role).boxed().toList();
  }

  private List<Role> roles() {
    return queries.stream().map(QueryPlan::roles).reduce(ColumnRoles::ofUnion).orElseThrow();
  }
}
