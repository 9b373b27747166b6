package io.slackwater.jar.loaded;

import static java.util.Objects.requireNonNull;

import io.slackwater.decode.KafkaMessage;
import io.slackwater.finding.Headway;
import io.slackwater.finding.Terms;
import io.slackwater.message.Paragraphs;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.PolicySettings;
import io.slackwater.rows.Exposure;
import io.slackwater.rows.JobFacts;
import io.slackwater.rows.ReplayKeys;
import io.slackwater.rows.RowReplay;
import io.slackwater.rows.RowRun;
import io.slackwater.rows.TableSummary;
import io.slackwater.rows.TableTapes;
import io.slackwater.rows.TimedTape;
import io.slackwater.rows.Trial;
import io.slackwater.rows.Truth;
import io.slackwater.runner.LagChange;
import io.slackwater.runner.MessageReader;
import io.slackwater.runner.Rejections;
import io.slackwater.runner.Runner;
import io.slackwater.runner.SourceRecords;
import io.slackwater.runner.SourceSetup;
import io.slackwater.runner.StepNames;
import io.slackwater.runner.StrategyLags;
import io.slackwater.runner.TracedRuns;
import io.slackwater.runner.seam.CapturedJob;
import io.slackwater.runner.seam.Deserializer;
import io.slackwater.settings.Settings;
import io.slackwater.tape.TapeListener;
import io.slackwater.tape.TapeMessages;
import io.slackwater.tape.backlog.CatchUp;
import io.slackwater.tape.read.Tapes;
import io.slackwater.time.Instants;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.jspecify.annotations.Nullable;

/**
 * A jar's job, with its tapes decoded once. It has one run at a time, since its classes may have
 * static fields.
 */
final class JarReplay implements RowReplay {
  private final CapturedJob job;
  private final Settings settings;
  private final TapeListener listener;
  private final List<String> warnings;
  private final List<Table> tables = new ArrayList<>();
  private final Map<Integer, JarOutput> outputs = new LinkedHashMap<>();
  private final @Nullable Table varied;
  private final Runner runner;
  private final TracedRuns<Outputs> runs;
  private StrategyLags lags;
  private Set<Integer> waiting = Set.of();

  private record Table(
      String name,
      CapturedJob.Assigner<?> source,
      TapeMessages tape,
      SourceRecords<?> records,
      Rejections rejections) {}

  JarReplay(
      CapturedJob job,
      TableTapes tapes,
      Settings settings,
      TapeListener listener,
      List<String> warnings) {
    this.job = job;
    this.settings = settings;
    this.listener = listener;
    this.warnings = new ArrayList<>(warnings);
    this.lags = new StrategyLags(job);
    var sources = new StepNames<>("source", job.sources());
    var names = new LinkedHashMap<Integer, String>();
    for (String given : List.copyOf(tapes.names())) {
      Optional.ofNullable(names.putIfAbsent(sources.one(given).node(), given))
          .ifPresent(first -> tapes.join(first, given));
    }
    job.sources().forEach(source -> names.putIfAbsent(source.node(), sources.nameOf(source)));
    tapes.requireFor(new LinkedHashSet<>(names.values()));
    Optional<Integer> only = settings.read(ReplayKeys.VARY, name -> sources.one(name).node());
    try (var unused = TemporaryClassLoaderContext.of(job.loader())) {
      for (CapturedJob.Assigner<?> source : job.sources()) {
        String name = requireNonNull(names.get(source.node()));
        decode(name, source, tapes.of(name, true).orElseThrow());
      }
    }
    if (tables.size() > 1
        && tables.stream().anyMatch(table -> table.records().startMillis() == Instants.NONE)) {
      throw Paragraphs.refusal(
          "Several tapes interleave by arrival time, which one of these lacks. Name its field with --arrival-time.");
    }
    this.varied =
        only.flatMap(
                node -> tables.stream().filter(table -> table.source().node() == node).findFirst())
            .orElse(null);
    this.runner = new Runner(job, tables.stream().<SourceRecords<?>>map(Table::records).toList());
    this.runs = new TracedRuns<>(runner, () -> new Outputs(null), listener::progress);
  }

  @Override
  public synchronized List<Truth> truth(List<Trial> toCome) {
    Outputs first = runner.truth(() -> new Outputs(new StrategyLags(job)), listener::progress);
    lags = requireNonNull(first.lags);
    waiting = runner.waiting();
    // The second run of the truth also traces the first trial's late records.
    Outputs second = runs.truth(toCome.stream().limit(1).map(this::changesOf).toList());
    tables.forEach(table -> table.rejections().tell(listener.wrapping(), table.name()));
    var sinks = new StepNames<>("sink", job.outputs());
    var truths = new ArrayList<Truth>();
    for (CapturedJob.Output sink : job.outputs()) {
      var output =
          new JarOutput(
              sinks.titleOf(sink),
              first.of(sink),
              second.of(sink),
              settings.readEach(ReplayKeys.ROW_KEY, name -> name));
      outputs.put(sink.node(), output);
      warnings.addAll(output.warnings);
      truths.add(output.truth(first.of(sink), job.takesLateRecords(sink)));
    }
    ReplayKeys.requireRowKeyIn(
        settings,
        job.outputs().stream()
            .map(sink -> Map.entry(sinks.titleOf(sink), outputOf(sink).fields()))
            .toList());
    return truths;
  }

  @Override
  public synchronized RowRun run(Trial trial) {
    return runs.run(changesOf(trial), trial.lagsOf(tables(), varied()), trial)
        .as(
            run ->
                job.outputs().stream().map(sink -> outputOf(sink).rowsOf(run.of(sink))).toList());
  }

  @Override
  public List<Exposure> exposures(CatchUp catchUp) {
    return runs.exposures(catchUp);
  }

  @Override
  public List<TimedTape> timedTapes() {
    return tables.stream()
        .filter(table -> !stepsOf(table).isEmpty())
        .map(
            table ->
                new TimedTape(
                    table.name(),
                    table.tape(),
                    runner.eventTimesOf(table.name()),
                    false,
                    "Math.min(eventTimestamp, System.currentTimeMillis())"))
        .toList();
  }

  @Override
  public List<TableSummary> tables() {
    return tables.stream()
        .map(
            table -> {
              List<Runner.Stamps> stamps =
                  stepsOf(table).stream().map(step -> runner.stampsOf(step.node())).toList();
              return TableSummary.of(
                  table.name(),
                  table.tape(),
                  table.rejections().count(),
                  lags.lagMillis(stepsOf(table)),
                  stamps.stream()
                      .map(Runner.Stamps::oldest)
                      .filter(Objects::nonNull)
                      .min(Comparator.naturalOrder())
                      .orElse(null),
                  stamps.stream()
                      .map(Runner.Stamps::newest)
                      .filter(Objects::nonNull)
                      .max(Comparator.naturalOrder())
                      .orElse(null),
                  table.records().silentPartition().orElse(null));
            })
        .toList();
  }

  @Override
  public JobFacts facts() {
    return new JobFacts(!runner.waiting().isEmpty(), false, false, List.of(), warnings);
  }

  @Override
  public @Nullable String varied() {
    return varied == null ? null : varied.name();
  }

  @Override
  public boolean metAnIdleJump() {
    return runner.metAnIdleJump();
  }

  @Override
  public Terms terms() {
    return Terms.DATASTREAM;
  }

  @Override
  public void close() {
    runs.close();
    tables.forEach(table -> table.records().close());
  }

  private Map<Integer, LagChange> changesOf(Trial trial) {
    var changes = new HashMap<Integer, LagChange>();
    for (Table table : tables) {
      Trial.Change change = trial.changeOf(table.name(), varied == null || table.equals(varied));
      // Two sources may share an assigner.
      if (!change.equals(Trial.Change.NONE)) {
        changes.putAll(lags.changes(stepsOf(table), change));
      }
    }
    return changes;
  }

  private List<CapturedJob.Assigner<?>> stepsOf(Table table) {
    return lags.of(table.source(), waiting);
  }

  private JarOutput outputOf(CapturedJob.Output sink) {
    return requireNonNull(outputs.get(sink.node()));
  }

  private <T> void decode(String name, CapturedJob.Assigner<T> source, TapeMessages tape) {
    Partitioning flags = PolicySettings.base(settings).partitioning();
    var rejections = new Rejections(MessageReader.prefixOf(tape), settings.isOn(Tapes.STRICT));
    SourceRecords<T> records =
        SourceRecords.of(
            job,
            source,
            name,
            tape.layout().partitions(),
            SourceSetup.of(job, source).withPartitionCount(flags.count()),
            rejections);
    tables.add(new Table(name, source, tape, records, rejections));
    Serializable deserializer =
        Deserializer.ofSource(source)
            .or(
                () ->
                    Stream.of(
                            "deserializationSchema",
                            "deserializationSchema.deserializationSchema",
                            "deserializer.deserializationSchema",
                            "schema")
                        .flatMap(path -> source.privateField(path).stream())
                        .filter(DeserializationSchema.class::isInstance)
                        .map(Serializable.class::cast)
                        .findFirst())
            .orElseGet(() -> new ByFieldNames<>(source.type()));
    String topic = source.topics().names().stream().findFirst().orElse(name);
    new MessageReader<>(job, deserializer, records)
        .readAll(
            tape,
            message ->
                message.topic().isEmpty()
                    ? new KafkaMessage(
                        topic,
                        message.partition(),
                        message.offset(),
                        message.timestampMillis(),
                        message.key(),
                        message.value(),
                        message.headers())
                    : message,
            listener::progress);
    rejections.requireFew(
        tape,
        name,
        tape.values().areMessages()
            ? ""
            : " The job is given each record whole. To keep a partition or an arrival time from it, use a tape of messages, as slackwater record or kcat -J writes.");
    records.checkClock(String.join(", ", tape.provenance().files()), flags, listener.wrapping());
  }

  private static final class Outputs implements Runner.Sinks {
    final @Nullable StrategyLags lags;
    private final Map<Integer, SinkRows> rows = new HashMap<>();

    Outputs(@Nullable StrategyLags lags) {
      this.lags = lags;
    }

    SinkRows of(CapturedJob.Output sink) {
      return rows.computeIfAbsent(sink.node(), first -> new SinkRows());
    }

    @Override
    public void accept(CapturedJob.Output sink, Runner.EmittedRow row) {
      of(sink).add(row);
    }

    @Override
    public void ended(CapturedJob.Output sink, Headway headway) {
      of(sink).headway = headway;
    }

    @Override
    public void stamped(
        CapturedJob.Assigner<?> step, @Nullable Object value, long timestampMillis) {
      if (lags != null) {
        lags.show(step, value, timestampMillis);
      }
    }
  }
}
