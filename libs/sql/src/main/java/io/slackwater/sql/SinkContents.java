package io.slackwater.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.slackwater.finding.Headway;
import io.slackwater.rows.Contribution;
import io.slackwater.rows.OutputRows;
import io.slackwater.runner.Runner;
import io.slackwater.runner.seam.CapturedJob;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.connector.RuntimeConverter;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Folds one run's changes into the rows that a sink would be left with. */
final class SinkContents {
  private final SqlOutput output;
  private final DynamicTableSink.DataStructureConverter converter;
  private final @Nullable List<Integer> primaryKey;
  private final List<Integer> compared;
  private final boolean onlyAppends;
  private final List<OutputRows.Row> appended = new ArrayList<>();
  // A window gives all its rows one time, so they share its text.
  private @Nullable LocalDateTime latestTime;
  private String latestText = "";
  private Headway headway = Headway.NONE;
  private List<Contribution> replaced = List.of();
  private final LongList waitsMillis = new LongArrayList();

  // By primary key, or without one by all their cells, which several rows may share.
  private final Map<List<@Nullable Object>, List<OutputRows.Row>> rows = new LinkedHashMap<>();

  SinkContents(SqlOutput output, CapturedJob job) {
    this.output = output;
    this.converter = job.copy(output.sink().converter());
    this.primaryKey = output.upsertKey();
    this.compared = output.compared();
    this.onlyAppends = output.onlyAppends();
    converter.open(RuntimeConverter.Context.create(job.loader()));
  }

  void add(Runner.EmittedRow emitted) {
    var change = (Row) requireNonNull(converter.toExternal(emitted.value()));
    List<@Nullable Object> cells = cells(change, compared);
    boolean adds = change.getKind() == RowKind.INSERT || change.getKind() == RowKind.UPDATE_AFTER;
    if (adds && emitted.waitMillis() != null) {
      waitsMillis.add(emitted.waitMillis().longValue());
    }
    if (onlyAppends) {
      appended.add(new OutputRows.Row(cells, emitted.pending(), null, emitted.lineage()));
      return;
    }
    List<@Nullable Object> key = primaryKey == null ? cells : cells(change, primaryKey);
    List<OutputRows.Row> same = rows.computeIfAbsent(key, first -> new ArrayList<>(1));
    if (!same.isEmpty() && (!adds || primaryKey != null)) {
      replaced = same.remove(same.size() - 1).lineage();
    }
    if (adds) {
      // An update is also made of what its last version was.
      List<Contribution> lineage =
          change.getKind() == RowKind.UPDATE_AFTER && !replaced.isEmpty()
              ? replaced
              : new ArrayList<>(0);
      lineage.addAll(emitted.lineage());
      same.add(new OutputRows.Row(cells, emitted.pending(), null, lineage));
      replaced = List.of();
    } else if (same.isEmpty()) {
      rows.remove(key);
    }
  }

  void ended(Headway ofOneQuery) {
    headway = headway.plus(ofOneQuery);
  }

  OutputRows rows() {
    return new OutputRows(
        output.sink().asSummaryString(),
        output.columns(),
        onlyAppends ? appended : rows.values().stream().flatMap(List::stream).toList(),
        waitsMillis,
        headway);
  }

  private List<@Nullable Object> cells(Row row, List<Integer> positions) {
    var cells = new @Nullable Object[positions.size()];
    Arrays.setAll(cells, i -> cell(row.getField(positions.get(i))));
    return Arrays.asList(cells);
  }

  private @Nullable Object cell(@Nullable Object value) {
    return OutputRows.cell(value, this::text);
  }

  private String text(Object value) {
    if (value instanceof LocalDateTime time) {
      if (!time.equals(latestTime)) {
        latestTime = time;
        latestText = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
      }
      return latestText;
    }
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> cell(entry.getKey()) + "=" + cell(entry.getValue()))
          .sorted()
          .collect(joining(", ", "{", "}"));
    }
    if (value instanceof Row row) {
      return IntStream.range(0, row.getArity())
          .mapToObj(i -> String.valueOf(cell(row.getField(i))))
          .collect(joining(", ", "(", ")"));
    }
    if (value instanceof Object[] array) {
      return Stream.of(array).map(it -> String.valueOf(cell(it))).collect(joining(", ", "[", "]"));
    }
    return value instanceof byte[] bytes
        ? HexFormat.of().formatHex(bytes)
        : org.apache.flink.util.StringUtils.arrayAwareToString(value);
  }
}
