package io.slackwater.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.slackwater.analysis.Conclusion;
import io.slackwater.analysis.compare.Budget;
import io.slackwater.analysis.rows.PolicyRows;
import io.slackwater.analysis.rows.RecordStory;
import io.slackwater.analysis.rows.RowBasis;
import io.slackwater.analysis.rows.RowComparison;
import io.slackwater.analysis.rows.RowDiagnosis;
import io.slackwater.analysis.rows.RowTrials;
import io.slackwater.analysis.rows.RowTuning;
import io.slackwater.analysis.tuning.Goal;
import io.slackwater.files.OutputFile;
import io.slackwater.filesystem.FileInput;
import io.slackwater.finding.Finding;
import io.slackwater.jar.JarJob;
import io.slackwater.jar.JobJar;
import io.slackwater.job.JobSettings;
import io.slackwater.kafka.KafkaClients;
import io.slackwater.kafka.KafkaInput;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Paragraphs;
import io.slackwater.policy.PolicySettings;
import io.slackwater.policy.Readers;
import io.slackwater.policy.Share;
import io.slackwater.report.Format;
import io.slackwater.report.JarListing;
import io.slackwater.report.LateFile;
import io.slackwater.report.RecordStoryReport;
import io.slackwater.report.Report;
import io.slackwater.report.RowDiagnosisReport;
import io.slackwater.report.RowsReport;
import io.slackwater.report.html.HtmlReport;
import io.slackwater.rows.ReplayKeys;
import io.slackwater.rows.RowReplay;
import io.slackwater.rows.TableTapes;
import io.slackwater.rows.Trial;
import io.slackwater.scenario.Scenario;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.settings.SettingsFile;
import io.slackwater.settings.TextFiles;
import io.slackwater.sql.ScriptReplay;
import io.slackwater.sql.SqlScript;
import io.slackwater.tape.backlog.CatchUp;
import io.slackwater.tape.read.Tapes;
import io.slackwater.time.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * {@code compare}, {@code tune}, {@code doctor} and {@code explain}, when they are given a team's
 * own job: Flink SQL scripts, or a jar.
 */
final class RowCommands implements AutoCloseable {
  static final String ARGUMENT = "[SCRIPT.sql...|JOB.jar] " + ScenarioContext.ARGUMENT;
  static final Command.Section FLAGS =
      new Command.Section(
          "With a SQL script, or a jar, whose own arguments follow --", ReplayKeys.ALL);

  /**
   * The flags and keys that go with a job. The others are refused, since the job defines the query.
   */
  private static final Set<String> APPLY =
      Key.all(
              ReplayKeys.ALL,
              Tapes.JOB_KEYS,
              RowBasis.KEYS,
              CatchUp.KEYS,
              List.of(ExplainCommand.LINE),
              List.of(
                  Tapes.STRICT,
                  PolicySettings.LAG,
                  TuneCommand.PRESENT_LAG,
                  PolicySettings.PARTITION_COUNT,
                  Readers.KEY,
                  PolicySettings.WATERMARK_INTERVAL),
              List.of(
                  ScenarioContext.FORMAT,
                  ReportFile.KEY,
                  Budget.MAX_LOST,
                  Goal.TARGET,
                  PolicySettings.TARGET,
                  TuneCommand.MAX_WAIT,
                  Scenario.WRITE),
              // These say where a recording comes from, or nothing about the job.
              KafkaClients.KEYS,
              List.of(
                  FileInput.TAPE,
                  KafkaInput.TOPIC,
                  JobSettings.NAME,
                  SettingsFile.VERSION,
                  SettingsFile.DESCRIPTION))
          .stream()
          .map(Key::name)
          .collect(toSet());

  private static final Pattern LINE = Pattern.compile("(?s)(?:(.+):)?([1-9]\\d{0,17})");

  private final Invocation invocation;
  private final Settings settings;
  private final Optional<Path> jar;
  private final Format format;
  private final TableTapes tapes;
  private final Optional<ReportFile> html;
  private final Optional<OutputFile> lateFile;
  private String flinkVersion = Versions.flink();

  private RowCommands(Invocation invocation, Command.Usage usage) {
    this.invocation = invocation;
    this.settings = invocation.flags().over(invocation.arguments().readFile());
    this.jar = invocation.arguments().jar();
    List<Key> ofTheOther =
        jar.isPresent()
            ? List.of(ReplayKeys.VAR, Scenario.WRITE)
            : List.of(ReplayKeys.CLASS, ReplayKeys.FLINK);
    for (Key key : Key.all(usage.keys(), JobSettings.FILE_KEYS)) {
      if (settings.has(key) && (!APPLY.contains(key.name()) || ofTheOther.contains(key))) {
        throw settings.problem(
            key,
            jar.isPresent()
                ? "does not go with a jar. Leave it out; the job itself says what is computed."
                : "does not go with a SQL script. Leave it out; the script itself says what is computed.");
      }
    }
    this.format = settings.choice(ScenarioContext.FORMAT, Format.class).orElse(Format.TEXT);
    List<Path> named = invocation.arguments().tapes();
    this.tapes =
        new TableTapes(
            settings,
            named.isEmpty() ? settings.paths(FileInput.TAPE) : named,
            invocation.host().in(),
            invocation.variables(),
            invocation.console());
    this.html = ReportFile.of(settings, inputs(), invocation);
    this.lateFile =
        settings
            .path(ReplayKeys.LATE)
            .map(
                path ->
                    OutputFile.at(
                        path,
                        Stream.of(
                                inputs().stream(),
                                settings.path(ReportFile.KEY).stream(),
                                settings.path(Scenario.WRITE).stream())
                            .flatMap(it -> it)
                            .toList()));
  }

  /** Whether a job was named. Without one, its flags are refused. */
  static boolean applyTo(Invocation invocation) {
    boolean hasJob = invocation.arguments().hasJob();
    for (Key key : ReplayKeys.ALL) {
      if (!hasJob && invocation.flags().has(key)) {
        throw invocation
            .flags()
            .problem(
                key,
                "goes with a SQL script or a jar. Name one, in a file that ends in .sql or .jar.");
      }
    }
    return hasJob;
  }

  static ExitCode run(
      Invocation invocation, Command.Usage usage, Function<RowCommands, ExitCode> work) {
    try (var command = new RowCommands(invocation, usage)) {
      return work.apply(command);
    }
  }

  @Override
  public void close() {
    tapes.close();
  }

  ExitCode compare() {
    CatchUp catchUp = CatchUp.ifAsked(settings, invocation.flags()).orElse(null);
    List<Duration> lags = lags();
    if (lags.size() > RowComparison.MOST_POLICIES) {
      throw settings.problem(
          PolicySettings.LAG,
          "each lag is a run of the job, and the limit is %d. Take a larger step, or let tune search."
              .formatted(RowComparison.MOST_POLICIES));
    }
    Share maxLost = settings.read(Budget.MAX_LOST, Share::parse).orElse(null);
    return replaying(
        job -> {
          RowComparison found =
              RowComparison.of(
                  RowTrials.of(
                      job,
                      settings,
                      catchUp,
                      lags.isEmpty()
                          ? List.of(Trial.ofLag(null))
                          : lags.stream().sorted().map(Trial::ofLag).toList()),
                  lags,
                  maxLost);
          writeLate(found.policies());
          print(new RowsReport(found), found.conclusion(), found.findings(), found.warnings());
          if (found.budget() != null) {
            invocation.console().note(Paragraphs.wrapped(found.budget().verdict().text()));
          }
          return ExitCode.checkPassed(found.withinBudget());
        });
  }

  ExitCode doctor() {
    CatchUp catchUp = CatchUp.from(settings);
    Duration lag = oneLag();
    return replaying(
        job -> {
          RowDiagnosis found =
              RowDiagnosis.of(
                  RowTrials.of(
                      job,
                      settings,
                      settings.isOn(CatchUp.KEY) ? catchUp : null,
                      List.of(Trial.ofLag(lag))),
                  lag,
                  catchUp);
          writeLate(List.of(found.policy()));
          print(new RowDiagnosisReport(found), found.conclusion(), List.of(), found.warnings());
          return ExitCode.checkPassed(found.healthy());
        });
  }

  ExitCode explain() {
    Duration lag = oneLag();
    Matcher line =
        LINE.matcher(
            settings
                .text(ExplainCommand.LINE)
                .orElseThrow(
                    () ->
                        new BadInputException(
                            "Name the record to explain: --line N, or --line TABLE:N.")));
    if (!line.matches()) {
      throw settings.problem(ExplainCommand.LINE, "expected a line's number, from 1, or TABLE:N.");
    }
    if (lateFile.isPresent()) {
      throw settings.problem(
          ReplayKeys.LATE, "explain follows one record. Use compare for them all.");
    }
    return replaying(
        job -> {
          RecordStory found =
              RecordStory.of(
                  RowTrials.of(job, settings, null, List.of()),
                  lag,
                  line.group(1),
                  Long.parseLong(line.group(2)));
          print(new RecordStoryReport(found), found.conclusion(), List.of(), found.warnings());
          return ExitCode.DONE;
        });
  }

  private List<Duration> lags() {
    if (PolicySettings.hasAuto(settings)) {
      throw settings.problem(
          PolicySettings.LAG, "a script or a jar takes only a fixed lag. Let tune find one.");
    }
    return PolicySettings.durations(settings, PolicySettings.LAG);
  }

  /** Null for the job's own. A file's list of lags is for compare, so its first is taken. */
  private @Nullable Duration oneLag() {
    List<Duration> lags = lags();
    if (lags.size() > 1 && invocation.flags().has(PolicySettings.LAG)) {
      throw settings.problem(PolicySettings.LAG, "give one lag, or use compare for several.");
    }
    return lags.isEmpty() ? null : lags.get(0);
  }

  private void writeLate(List<PolicyRows> policies) {
    lateFile.ifPresent(file -> file.writePacked(out -> LateFile.write(policies, out)));
  }

  ExitCode tune() {
    if (invocation.flags().has(PolicySettings.LAG)) {
      throw settings.problem(
          PolicySettings.LAG, "tune takes the present lag from the job. Leave it out.");
    }
    CatchUp catchUp = CatchUp.ifAsked(settings, invocation.flags()).orElse(null);
    Share target = Goal.target(settings);
    Duration longest =
        settings.read(TuneCommand.MAX_WAIT, Durations::parse).orElse(Durations.LONGEST);
    List<Path> taken =
        Stream.concat(inputs().stream(), settings.path(ReportFile.KEY).stream()).toList();
    Optional<Path> written = settings.path(Scenario.WRITE);
    return replaying(
        job -> {
          Optional<TunedScripts> files =
              written.map(
                  path ->
                      new TunedScripts(
                          (ScriptReplay) job,
                          path,
                          invocation.arguments().scripts().size() > 1,
                          taken));
          RowTuning found =
              RowTuning.of(
                  RowTrials.of(
                      job,
                      settings,
                      catchUp,
                      List.of(Trial.ofLag(Duration.ZERO), Trial.ofLag(null))),
                  target,
                  longest.toMillis());
          writeLate(List.of(found.asWritten()));
          print(new RowsReport(found), found.conclusion(), found.findings(), found.warnings());
          PolicyRows choice = found.recommended();
          if (files.isPresent() && choice != null) {
            files
                .get()
                .write(Duration.ofMillis(requireNonNull(choice.lagMs())), invocation.console());
            if (found.catchUp() != null) {
              invocation
                  .console()
                  .note(
                      "Only the lag was written. Add the settings for a backlog that are shown above.");
            }
          } else if (written.isPresent()) {
            invocation
                .console()
                .note("There is no lag to recommend, so " + written.get() + " was not written.");
          }
          return ExitCode.checkPassed(found.succeeded());
        });
  }

  private ExitCode replaying(Function<RowReplay, ExitCode> work) {
    if (jar.isEmpty()) {
      try (var job = new ScriptReplay(scripts(), tapes, settings, invocation.console())) {
        return work.apply(job);
      }
    }
    boolean verbose = invocation.commandLine().contains(CommandLines.VERBOSE.flag());
    try (var loaded =
        new JobJar(
            jar.get(), settings, invocation.host().environment(), invocation.console(), verbose)) {
      flinkVersion = loaded.flinkVersion();
      return loaded.use(
          invocation.arguments().ofJob(),
          built -> {
            if (tapes.files().isEmpty()) {
              return list(built, loaded);
            }
            try (RowReplay job = built.on(tapes, invocation.console(), loaded.warnings())) {
              return work.apply(job);
            }
          });
    }
  }

  private ExitCode list(JarJob job, JobJar loaded) {
    String page =
        JarListing.of(
            job,
            loaded.flinkVersion(),
            loaded.warnings(),
            invocation.commandLine(),
            !invocation.arguments().ofJob().isEmpty());
    if (format != Format.TEXT
        || Stream.of(
                Budget.MAX_LOST, Goal.TARGET, ReportFile.KEY, ReplayKeys.LATE, ExplainCommand.LINE)
            .anyMatch(settings::has)) {
      // An answer was asked for, and a listing must not pass for one.
      throw new BadInputException(page.strip());
    }
    invocation.print(page);
    return ExitCode.DONE;
  }

  private List<SqlScript> scripts() {
    var variables = new HashMap<>(invocation.host().environment());
    for (String pair : settings.readItems(ReplayKeys.VAR, text -> text)) {
      if (pair.indexOf('=') < 1) {
        throw settings.problem(ReplayKeys.VAR, "expected NAME=VALUE.");
      }
      variables.put(StringUtils.substringBefore(pair, "="), StringUtils.substringAfter(pair, "="));
    }
    return invocation.arguments().scripts().stream()
        .map(path -> SqlScript.read(path, TextFiles.encoding(settings)).with(variables))
        .toList();
  }

  private List<Path> inputs() {
    return Stream.of(
            tapes.files(),
            invocation.arguments().scripts(),
            jar.stream().toList(),
            invocation.arguments().file().stream().toList(),
            settings.paths(ReplayKeys.JAR))
        .flatMap(List::stream)
        .toList();
  }

  private void print(
      Report report, Conclusion conclusion, List<Finding> findings, List<String> warnings) {
    invocation.print(out -> format.write(report, out, invocation.host().colour()));
    if (format != Format.TEXT) {
      Stream.concat(findings.stream().map(Finding::sentences), warnings.stream())
          .forEach(warning -> invocation.console().note(Paragraphs.wrapped(warning)));
    }
    html.ifPresent(
        file ->
            file.write(
                jar.isPresent() ? "the job's own operators" : "Flink SQL",
                flinkVersion,
                origin -> HtmlReport.of(conclusion, origin, report)));
  }
}
