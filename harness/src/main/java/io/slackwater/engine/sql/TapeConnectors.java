package io.slackwater.engine.sql;

import io.slackwater.tape.TapeMessages;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.module.Module;

/**
 * Takes the place of every connector that a script names. Each source becomes Flink's Kafka table
 * with nothing left of its options but its formats, and is never started.
 */
final class TapeConnectors implements Module, DynamicTableSourceFactory, DynamicTableSinkFactory {
  /** The property of a Kafka source that names its table. */
  static final String TABLE = "table";

  final TableNames names;
  final Map<String, RowsSink> sinks = new HashMap<>();
  final Map<String, TableFormat> formats = new HashMap<>();
  private final Function<String, Optional<TapeMessages>> tapes;
  private String latestSink = "";

  TapeConnectors(TableNames names, Function<String, Optional<TapeMessages>> tapes) {
    this.names = names;
    this.tapes = tapes;
  }

  String latestSink() {
    return latestSink;
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    String name = names.of(context.getObjectIdentifier());
    var format =
        new TableFormat(
            context.getCatalogTable(), tapes.apply(name).map(TapeMessages::values).orElse(null));
    formats.put(name, format);
    var options = new HashMap<>(format.options());
    options.put("topic", "tape");
    options.put("properties.bootstrap.servers", "never-started");
    options.put("properties.group.id", "never-started");
    options.put("properties." + TABLE, name);
    ResolvedSchema schema = context.getCatalogTable().getResolvedSchema();
    // The planner reads the key from the script's own table, and a plain Kafka table refuses one.
    var keyless = ResolvedSchema.of(schema.getColumns());
    try {
      return FactoryUtil.createDynamicTableSource(
          null,
          context.getObjectIdentifier(),
          new ResolvedCatalogTable(
              context.getCatalogTable().getOrigin().copy(options),
              format.isUpsert() ? schema : keyless),
          Map.of(),
          context.getConfiguration(),
          context.getClassLoader(),
          context.isTemporary());
    } catch (ValidationException e) {
      throw new SqlErrors.InTable(name, e);
    }
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    latestSink = names.of(context.getObjectIdentifier());
    var sink = new RowsSink(latestSink, context.getCatalogTable().getResolvedSchema());
    sinks.put(latestSink, sink);
    return sink;
  }

  @Override
  public Optional<DynamicTableSourceFactory> getTableSourceFactory() {
    return Optional.of(this);
  }

  @Override
  public Optional<DynamicTableSinkFactory> getTableSinkFactory() {
    return Optional.of(this);
  }

  @Override
  public String factoryIdentifier() {
    return "tapes";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }
}
