package io.slackwater.sql;

import static java.util.Objects.requireNonNull;

import io.slackwater.rows.TableTapes;
import io.slackwater.runner.SourceSetup;
import io.slackwater.runner.seam.CapturedJob;
import io.slackwater.settings.Settings;
import io.slackwater.sql.seam.TableSources;
import io.slackwater.tape.TapeMessages;
import io.slackwater.tape.read.Tapes;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.module.Module;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of every connector that a script names. Each source becomes Flink's Kafka table
 * with only the options that say how it is decoded and read, and is never started.
 */
final class TapeConnectors implements Module, DynamicTableSourceFactory, DynamicTableSinkFactory {
  /** The property of a Kafka source that gives its place among the scans. */
  private static final String SCAN = "scan";

  /**
   * One reading of a table, which a hint or a SET may make unlike another.
   *
   * @param idleTimeout the script's own, for all tables
   */
  record Scan(String table, TableFormat format, SourceSetup setup, Duration idleTimeout) {}

  /** Those that Flink refuses a lookup join with. */
  private static final Pattern ONLY_SCAN =
      Pattern.compile("(upsert-)?kafka|.*-cdc|filesystem|datagen|kinesis");

  final Deployment deployment;
  final Pipes pipes = new Pipes();
  final Set<String> looksUp = new LinkedHashSet<>();

  /** By table, the column that its watermark is for. */
  final Map<String, Column> eventTimes = new HashMap<>();

  final Map<String, SourceTable> lookups = new LinkedHashMap<>();

  /** The places of the tables that Flink has asked for, since the planner cleared this. */
  final Set<String> reads = new HashSet<>();

  private final List<Statement> script;
  private final TableNames names;
  private final Catalogs catalogs;
  private final TableTapes tapes;
  private final boolean strict;
  private final List<Scan> scans = new ArrayList<>();
  private @Nullable RowsSink latestSink;

  TapeConnectors(
      List<Statement> script,
      TableNames names,
      Catalogs catalogs,
      TableTapes tapes,
      Settings flags) {
    this.script = script;
    this.names = names;
    this.catalogs = catalogs;
    this.tapes = tapes;
    this.deployment = new Deployment(flags);
    this.strict = flags.isOn(Tapes.STRICT);
  }

  /** Whether a table of this name is joined as it stands at some time. */
  static boolean isLookedUp(String table, List<Statement> script) {
    return lookedUp(script).anyMatch(name -> name.names(table));
  }

  /** The names of all such tables. */
  static Stream<Statement.Token> lookedUp(List<Statement> script) {
    return script.stream()
        .flatMap(
            it ->
                it.find("FOR", "SYSTEM_TIME")
                    .filter(at -> at > 0)
                    .mapToObj(at -> it.tokens().get(at - 1)));
  }

  /** Empty for a source that stands for VALUES. */
  Optional<Scan> scanOf(CapturedJob.Assigner<?> source) {
    return TableSources.propertyOf(source, SCAN).map(Integer::valueOf).map(scans::get);
  }

  RowsSink latestSink() {
    return requireNonNull(latestSink);
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    ObjectIdentifier identifier = context.getObjectIdentifier();
    String name = names.of(identifier);
    ResolvedSchema schema = context.getCatalogTable().getResolvedSchema();
    var written = new HashMap<>(context.getCatalogTable().getOptions());
    if (!written.containsKey(TableOption.OLD_CONNECTOR)) {
      catalogs
          .typeOf(identifier.getCatalogName())
          .ifPresent(type -> written.putIfAbsent("connector", type));
    }
    ResolvedCatalogTable table = context.getCatalogTable().copy(written);
    schema
        .getWatermarkSpecs()
        .forEach(
            it -> eventTimes.put(name, schema.getColumn(it.getRowtimeAttribute()).orElseThrow()));
    boolean isStream =
        !schema.getWatermarkSpecs().isEmpty() || !isLookedUp(identifier.getObjectName(), script);
    var format = new TableFormat(table, tapes.valuesOf(name, isStream).orElse(null));
    ScanTableSource kafka = kafkaTable(context, name, format, written);

    List<String> places =
        tapes.names().contains(name) ? List.of() : Pipes.placesOf(identifier, written);
    reads.addAll(places);
    var origin =
        new SourceStandIn.Origin(
            identifier,
            name,
            schema,
            places,
            pipes,
            pipes.changesOf(places, schema.getPrimaryKey().isPresent(), kafka.getChangelogMode()),
            columns -> contents(name, table, columns));
    return ONLY_SCAN.matcher(Deployment.connectorOf(written)).matches()
        ? new SourceStandIn(origin, kafka)
        : new SourceStandIn.WithLookups(origin, kafka);
  }

  private List<byte[]> contents(String name, ResolvedCatalogTable table, RowType columns) {
    Optional<TapeMessages> tape = tapes.of(name, false);
    looksUp.add(name);
    // Its own format is that of its store, and not of the file.
    return tape.map(
            file ->
                lookups
                    .computeIfAbsent(
                        name,
                        first ->
                            new SourceTable(
                                name,
                                null,
                                file,
                                new TableFormat(table.copy(Map.of()), file.values()),
                                strict))
                    .contents(columns))
        .orElse(List.of());
  }

  private ScanTableSource kafkaTable(
      Context context, String name, TableFormat format, Map<String, String> written) {
    var options = new HashMap<>(format.options());
    options.put("topic", "tape");
    options.put("properties.bootstrap.servers", "never-started");
    options.put("properties.group.id", "never-started");
    options.put("properties." + SCAN, Integer.toString(scans.size()));
    scans.add(
        new Scan(
            name,
            format,
            deployment.setupOf(
                name,
                written,
                ZoneId.of(context.getConfiguration().get(TableConfigOptions.LOCAL_TIME_ZONE))),
            context.getConfiguration().get(ExecutionConfigOptions.TABLE_EXEC_SOURCE_IDLE_TIMEOUT)));
    ResolvedSchema schema = context.getCatalogTable().getResolvedSchema();
    // The planner reads the key from the script's own table, and a plain Kafka table refuses one.
    var keyless = ResolvedSchema.of(schema.getColumns());
    try {
      options.putAll(deployment.readingOptions(written));
      return (ScanTableSource)
          FactoryUtil.createDynamicTableSource(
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
    ObjectIdentifier table = context.getObjectIdentifier();
    latestSink =
        new RowsSink(
            names.of(table),
            context.getCatalogTable().getResolvedSchema(),
            Pipes.placesOf(table, context.getCatalogTable().getOptions()).get(0),
            pipes);
    return latestSink;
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
