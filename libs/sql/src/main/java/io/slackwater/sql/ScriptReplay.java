package io.slackwater.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.slackwater.finding.Headway;
import io.slackwater.finding.Terms;
import io.slackwater.message.BadInputException;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.PolicySettings;
import io.slackwater.rows.Exposure;
import io.slackwater.rows.JobFacts;
import io.slackwater.rows.OutputRows;
import io.slackwater.rows.ReplayKeys;
import io.slackwater.rows.RowReplay;
import io.slackwater.rows.RowRun;
import io.slackwater.rows.TableSummary;
import io.slackwater.rows.TableTapes;
import io.slackwater.rows.TimedTape;
import io.slackwater.rows.Trial;
import io.slackwater.rows.Truth;
import io.slackwater.runner.Rejections;
import io.slackwater.runner.Runner;
import io.slackwater.runner.SourceRecords;
import io.slackwater.runner.SourceSetup;
import io.slackwater.runner.TracedRuns;
import io.slackwater.runner.seam.CapturedJob;
import io.slackwater.settings.Settings;
import io.slackwater.sql.seam.RunningSums;
import io.slackwater.sql.seam.SqlTimeRules;
import io.slackwater.sql.seam.TableSources;
import io.slackwater.tape.TapeListener;
import io.slackwater.tape.backlog.CatchUp;
import io.slackwater.tape.read.Tapes;
import io.slackwater.time.Instants;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.jspecify.annotations.Nullable;

/** A script, planned once, with its tapes decoded once. A lag only shifts the watermarks. */
public final class ScriptReplay implements RowReplay {
  private final String scriptName;
  private final Settings settings;
  private final TapeListener listener;
  private final Partitioning partitioning;
  private final Map<String, SourceTable> tables = new LinkedHashMap<>();
  private final Map<String, SqlOutput> outputs = new LinkedHashMap<>();
  private final SqlPlanner planner;
  private final TapeConnectors connectors;
  private final ScriptLags lags;
  private final CapturedJob job;
  private final Runner runner;
  private final TracedRuns<Outputs> runs;
  private Map<String, Lookups> lookups = Map.of();

  /** The files are read in order, as one script. */
  public ScriptReplay(
      List<SqlScript> files, TableTapes tapes, Settings settings, TapeListener listener) {
    this.scriptName = files.stream().map(SqlScript::name).collect(joining(", "));
    this.settings = settings;
    this.listener = listener;
    this.partitioning = PolicySettings.base(settings).partitioning();
    var functions =
        new URLClassLoader(
            ReplayKeys.jars(settings).toArray(URL[]::new), ScriptReplay.class.getClassLoader());
    List<Statement> script = files.stream().flatMap(file -> file.statements().stream()).toList();
    // The planner takes a second to start. With a lookup, only it can say which tapes are streams.
    if (TapeConnectors.lookedUp(script).findAny().isEmpty()) {
      tapes.readAhead();
    }
    this.planner = new SqlPlanner(script, functions, tapes, settings, listener);
    this.connectors = planner.connectors;
    planner.plan();
    if (planner.queries.isEmpty()) {
      throw new BadInputException(
          scriptName + " has no INSERT or SELECT, so there is nothing to replay.");
    }
    this.job = planner.capture.job();
    // A run skips the records whose sums it shares. A function of the user's or of the watermark
    // would notice that, and so might a watermark that is no fixed lag.
    boolean mayShare =
        ReplayKeys.jars(settings).isEmpty()
            && planner.tables.watermarks.values().stream().allMatch(it -> it.lagMillis() != null)
            && planner.queries.stream().noneMatch(query -> query.plan().readsTheWatermark());
    Set<Integer> summable = RunningSums.install(job);
    planner.queries.stream()
        .collect(groupingBy(query -> query.sink().asSummaryString(), LinkedHashMap::new, toList()))
        .forEach(
            (name, queries) ->
                outputs.put(
                    name,
                    new SqlOutput(
                        queries.get(0).sink(),
                        queries.stream().map(SqlPlanner.Query::plan).toList())));
    ReplayKeys.requireRowKeyIn(
        settings,
        outputs.values().stream()
            .map(it -> Map.entry(it.sink().asSummaryString(), it.sink().columnNames()))
            .toList());

    var formats = new LinkedHashMap<String, TableFormat>();
    var readers = new LinkedHashMap<Integer, String>();
    for (CapturedJob.Assigner<?> source : job.sources()) {
      connectors
          .scanOf(source)
          .ifPresent(
              scan -> {
                formats.putIfAbsent(scan.table(), scan.format());
                readers.put(source.node(), scan.table());
              });
    }
    if (formats.isEmpty()) {
      throw new BadInputException(scriptName + " reads no table, so there is nothing to replay.");
    }
    var names = new LinkedHashSet<>(formats.keySet());
    names.addAll(connectors.looksUp);
    tapes.requireFor(names);
    formats.forEach(
        (name, format) ->
            tables.put(
                name,
                new SourceTable(
                    name,
                    planner.tables.watermarks.get(name),
                    tapes.of(name, true).orElseThrow(),
                    format,
                    settings.isOn(Tapes.STRICT))));
    connectors.lookups.forEach(tables::putIfAbsent);
    readers.putAll(connectors.pipes.readers);
    this.lags = new ScriptLags(scriptName, planner.tables, readers, settings);
    this.runner =
        new Runner(
            job,
            decode(),
            zoneOffsetMillis(planner.queries.get(planner.queries.size() - 1).zone()),
            SqlTimeRules::of,
            mayShare ? summable : Set.of());
    this.runs = new TracedRuns<>(runner, Outputs::new, listener::progress);
  }

  @Override
  public List<Truth> truth(List<Trial> toCome) {
    Outputs truth = runs.truth(toCome.stream().map(lags::changes).toList());
    lookups = truth.lookups;
    tables.values().forEach(table -> table.tellRejections(listener.wrapping()));
    return truth.rows().stream().map(this::asTruth).toList();
  }

  @Override
  public void expect(List<Trial> toCome) {
    runs.expect(toCome.stream().map(lags::changes).toList());
  }

  @Override
  public RowRun run(Trial trial) {
    return runs.run(lags.changes(trial), trial.lagsOf(tables(), varied()), trial).as(Outputs::rows);
  }

  @Override
  public List<Exposure> exposures(CatchUp catchUp) {
    return runs.exposures(catchUp);
  }

  @Override
  public List<TimedTape> timedTapes() {
    return tables.values().stream()
        .filter(table -> !table.scans.isEmpty())
        .map(
            table ->
                new TimedTape(
                    table.name,
                    table.tape,
                    runner.eventTimesOf(table.name),
                    connectors.eventTimes.get(table.name) instanceof Column.ComputedColumn computed
                        && computed
                            .getExpression()
                            .asSummaryString()
                            .toUpperCase(Locale.ROOT)
                            .contains("INTERVAL"),
                    capped(table)))
        .toList();
  }

  private String capped(SourceTable table) {
    Column time = connectors.eventTimes.get(table.name);
    if (time == null || table.watermark == null) {
      return "";
    }
    boolean isLocal =
        time.getDataType().getLogicalType().is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE);
    return "LEAST(%s, %s)"
        .formatted(
            table.watermark.column().text(), isLocal ? "LOCALTIMESTAMP" : "CURRENT_TIMESTAMP");
  }

  @Override
  public Terms terms() {
    return Terms.SQL;
  }

  @Override
  public boolean metAnIdleJump() {
    return runner.metAnIdleJump();
  }

  @Override
  public List<TableSummary> tables() {
    var all = new LinkedHashMap<String, TableSummary>();
    tables.forEach((name, table) -> all.put(name, table.summary()));
    connectors.pipes.readers.forEach(
        (node, name) -> {
          Runner.Stamps rows = runner.stampsOf(node);
          WatermarkClause clause = planner.tables.watermarks.get(name);
          all.putIfAbsent(
              name,
              new TableSummary(
                  name,
                  rows.count(),
                  0,
                  false,
                  clause == null ? null : clause.lagMillis(),
                  List.of(),
                  "",
                  rows.oldest(),
                  rows.newest(),
                  null));
        });
    return List.copyOf(all.values());
  }

  @Override
  public JobFacts facts() {
    List<QueryPlan> queries =
        outputs.values().stream().flatMap(it -> it.queries().stream()).toList();
    Instant newest =
        tables().stream()
            .map(TableSummary::lastEventTime)
            .filter(Objects::nonNull)
            .max(Comparator.naturalOrder())
            .orElse(Instant.EPOCH);
    return new JobFacts(
        !runner.waiting().isEmpty() || queries.stream().anyMatch(QueryPlan::readsTheWatermark),
        queries.stream().anyMatch(QueryPlan::keepsStateForever),
        job.outputs().stream()
            .flatMap(sink -> job.upstreamOf(sink.node()).stream())
            .anyMatch(node -> job.nameOf(node).contains("Deduplicate")),
        planner.queries.stream()
            .flatMap(
                query ->
                    query.plan().slicedWindows(query.zone()).stream()
                        .flatMap(
                            window ->
                                window
                                    .unalignedAt(newest, query.sink().asSummaryString())
                                    .stream()))
            .distinct()
            .toList(),
        warnings());
  }

  private List<String> warnings() {
    var warnings = new ArrayList<>(connectors.deployment.warnings);
    warnings.addAll(lags.warnings());
    connectors.pipes.readers.forEach(
        (node, name) -> {
          if (connectors.pipes.timedByWriting.contains(node) && job.followsState(node)) {
            warnings.add(
                "The event time of %s is Kafka's timestamp. Unless its INSERT sets that, it is when a row is published, so a lag moves rows between its windows."
                    .formatted(name));
          }
        });
    connectors.looksUp.forEach(
        name -> warnings.add(lookups.getOrDefault(name, new Lookups()).warning(name)));
    outputs.forEach(
        (name, output) -> {
          if (!output.leftOut().isEmpty()) {
            warnings.add(OutputRows.leftOut(output.leftOut(), name));
          }
          if (output.queries().stream().anyMatch(QueryPlan::filtersUnrepeatably)) {
            warnings.add(
                "The clock or chance decides which rows %s gets, so they can differ from the truth's with nothing late."
                    .formatted(name));
          }
        });
    return warnings;
  }

  @Override
  public @Nullable String varied() {
    return settings.text(ReplayKeys.VARY).orElse(null);
  }

  /** The files that hold a watermark which a run varies. */
  public Set<SqlScript> filesToChange() {
    return withLag(Duration.ZERO).keySet();
  }

  /** Each of those files with this lag in those watermarks, and nothing else changed. */
  public Map<SqlScript, String> withLag(Duration lag) {
    return lags.rewritten(lag);
  }

  @Override
  public void close() {
    runs.close();
    tables.values().forEach(SourceTable::close);
  }

  private List<SourceRecords<?>> decode() {
    var decoded = new ArrayList<SourceRecords<?>>();
    try (var unused = TemporaryClassLoaderContext.of(job.loader())) {
      job.sources().stream()
          .filter(source -> connectors.scanOf(source).isEmpty())
          .forEach(values -> decoded.add(constant(values)));
      for (CapturedJob.Assigner<?> source : job.sources()) {
        connectors.scanOf(source).ifPresent(scan -> decoded.add(decode(source, scan)));
      }
    }
    tables.values().forEach(table -> table.check(partitioning, listener.wrapping()));
    return decoded;
  }

  @SuppressWarnings("unchecked") // A table's source gives rows.
  private SourceRecords<RowData> decode(CapturedJob.Assigner<?> source, TapeConnectors.Scan scan) {
    SourceTable table = requireNonNull(tables.get(scan.table()));
    table.decode(job, (CapturedJob.Assigner<RowData>) source, scan, listener::progress);
    return requireNonNull(table.scans.get(source.node()));
  }

  /** A TIMESTAMP has no zone. It is in the script's if that brings it nearer to its arrival. */
  private long zoneOffsetMillis(ZoneId zone) {
    for (SourceTable table : tables.values()) {
      SourceRecords<RowData> records = table.watermark == null ? null : table.records();
      if (records != null && records.hasArrivals()) {
        long lead = records.newestMillis() - records.endMillis();
        Instant end = Instant.ofEpochMilli(records.endMillis());
        long offset = zone.getRules().getOffset(end).getTotalSeconds() * 1000L;
        return Math.abs(lead - offset) < Math.abs(lead) ? offset : 0;
      }
    }
    return 0;
  }

  private Truth asTruth(OutputRows rows) {
    SqlOutput output = requireNonNull(outputs.get(rows.name()));
    List<String> wanted = settings.readEach(ReplayKeys.ROW_KEY, name -> name);
    Optional<List<Integer>> chosen =
        Optional.of(output.sink().positionsOf(wanted))
            .filter(key -> !key.isEmpty() && !key.contains(-1));
    List<Integer> key = output.rowKey(chosen, rows.rows());
    if (chosen.isPresent()
        && (key == null
            || !key.stream().map(output.compared()::get).toList().containsAll(chosen.get()))) {
      connectors.deployment.warnings.add(OutputRows.keyUnused(rows.name()));
    }
    return new Truth(rows, key, output.takesLateRows(rows.rows()));
  }

  /** The rows of a VALUES are there before any record arrives. */
  private <T> SourceRecords<T> constant(CapturedJob.Assigner<T> values) {
    var records =
        new SourceRecords<>(
            job,
            values,
            "VALUES",
            () -> (row, none) -> none,
            List.of(""),
            new SourceSetup(0, false, null, false, ZoneOffset.UTC),
            new Rejections("VALUES ", true));
    TableSources.readValues(
        values, row -> records.add(row, Instants.NONE, Instants.NONE, "", "", 1));
    return records;
  }

  private final class Outputs implements Runner.Sinks {
    private final Map<String, SinkContents> contents = new LinkedHashMap<>();
    private final Map<String, Lookups> lookups = new HashMap<>();

    Outputs() {
      outputs.forEach((name, output) -> contents.put(name, new SinkContents(output, job)));
    }

    @Override
    public void accept(CapturedJob.Output sink, Runner.EmittedRow row) {
      requireNonNull(contents.get(sink.name())).add(row);
    }

    @Override
    public void ended(CapturedJob.Output sink, Headway headway) {
      requireNonNull(contents.get(sink.name())).ended(headway);
    }

    @Override
    public void lookedUp(String table, @Nullable Object missingKey) {
      lookups.computeIfAbsent(table, first -> new Lookups()).add(missingKey);
    }

    List<OutputRows> rows() {
      return contents.values().stream().map(SinkContents::rows).toList();
    }
  }
}
