package io.slackwater.cli;

import static java.util.stream.Collectors.joining;

import io.slackwater.analysis.Stall;
import io.slackwater.analysis.backlog.TapeBacklog;
import io.slackwater.analysis.tuning.Goal;
import io.slackwater.decode.FieldMapping;
import io.slackwater.event.Role;
import io.slackwater.files.OutputFile;
import io.slackwater.finding.UnalignedFinding;
import io.slackwater.freshness.FreshnessRule;
import io.slackwater.kafka.KafkaClients;
import io.slackwater.message.Notice;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.policy.Clock;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.PolicySettings;
import io.slackwater.policy.Readers;
import io.slackwater.replay.Basis;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Rules;
import io.slackwater.replay.TapeSummary;
import io.slackwater.report.Format;
import io.slackwater.report.Report;
import io.slackwater.scenario.NamedPolicy;
import io.slackwater.scenario.Scenario;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.tape.Tape;
import io.slackwater.tape.TapeListener;
import io.slackwater.tape.backlog.CatchUp;
import io.slackwater.tape.format.InputFile;
import io.slackwater.tape.read.Tapes;
import io.slackwater.time.Instants;
import io.slackwater.time.Timestamps;
import io.slackwater.window.WindowKind;
import io.slackwater.window.WindowSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the commands that read a tape share: a scenario, its tape, and a report to print. */
final class ScenarioContext implements AutoCloseable {
  static final String ARGUMENT = "TAPE-OR-SCENARIO";

  static final Key FORMAT = new Key("format", "FORMAT", "text (default), json, csv or markdown.");
  static final Key AT =
      new Key("at", "TIME", "Take the snapshot at this arrival time. Default: the last arrival.");
  static final Key RULES =
      new Key(
          "rules",
          "RULES",
          "Whose rule closes a window: flink (default), flink-sql or kafka-streams.");
  static final Key POLICY =
      new Key("policy", "NAME", "Which of a scenario's policies to use. Default: the first.");

  static final Key BASELINE =
      new Key(
          "baseline", "TAPE", "An earlier tape, to set beside this one under the same policies.");

  static final Command.Section WINDOW_FLAGS = new Command.Section("Windows", WindowSettings.KEYS);
  static final Command.Section POLICY_FLAGS =
      new Command.Section("Policy", Key.all(PolicySettings.KEYS, List.of(Readers.KEY, RULES, AT)));
  static final Command.Section BACKLOG_FLAGS = new Command.Section("Backlog", CatchUp.KEYS);
  static final Command.Section TAPE_FLAGS =
      new Command.Section("Tape", Key.all(FieldMapping.KEYS, Tapes.KEYS));

  private final Invocation invocation;
  private final Scenario scenario;
  private final List<Path> taken;
  private @Nullable Tape tape;

  ScenarioContext(Invocation invocation) {
    this.invocation = invocation;
    this.scenario = Scenario.of(invocation.arguments(), invocation.flags());
    this.taken = new ArrayList<>(scenario.inputs());
    taken.addAll(settings().paths(BASELINE));
    // The reader checks the --rejects file only against the tapes, and not the other inputs.
    Tapes.rejectsFile(settings(), taken).ifPresent(file -> taken.add(file.path()));
  }

  Settings settings() {
    return scenario.settings();
  }

  /** Opened on first use, so that a mistake in the settings is reported before any reading. */
  Tape tape() {
    if (tape == null) {
      tape =
          scenario.openTape(invocation.host().in(), invocation.variables(), invocation.console());
    }
    return tape;
  }

  Optional<ReportFile> report() {
    return output(ReportFile.KEY).map(file -> new ReportFile(file, settings(), invocation));
  }

  /** What opens the baseline, if one is named. */
  Optional<Supplier<Tape>> baseline() {
    return settings().has(BASELINE) ? Optional.of(this::openBaseline) : Optional.empty();
  }

  /** It has the main tape's settings. Its notices say which tape they are about. */
  private Tape openBaseline() {
    Console console = invocation.console();
    return Tapes.open(
        InputFile.all(settings().paths(BASELINE), invocation.host().in()),
        settings().without(List.of(Tapes.REJECTS)),
        invocation.variables(),
        new TapeListener() {
          @Override
          public void accept(Notice notice) {
            console.accept(
                new Notice(notice.level(), notice.text() + " (This is about the baseline tape.)"));
          }

          @Override
          public void progress(double share) {
            console.progress(share);
          }
        });
  }

  /** How to read the tape as a backlog; null unless that was asked for. */
  TapeBacklog.@Nullable Request backlogIfAsked() {
    return CatchUp.ifAsked(settings(), scenario.flags()).isPresent() ? backlog() : null;
  }

  /** The same, asked for or not. */
  TapeBacklog.Request backlog() {
    Settings settings = settings();
    if (scenario.flags().has(CatchUp.MAX_DRIFT)
        && PolicySettings.base(settings).partitioning().scope() == Partitioning.Scope.STREAM) {
      warnOf(
          List.of(
              "Alignment needs the watermarks to be in the source, so with --watermark-scope stream it does nothing."));
    }
    return new TapeBacklog.Request(
        CatchUp.from(settings),
        settings.isOn(CatchUp.KEY),
        KafkaClients.asWritten(settings),
        Goal.target(settings));
  }

  List<Path> tapeFiles() {
    return scenario.tapes();
  }

  /** Every policy that was asked for. */
  Experiment experiment() {
    return experiment(scenario.policies());
  }

  /** The one policy that {@link #POLICY} picks. */
  Experiment singleExperiment() {
    return experiment(List.of(pick(scenario.policies(), NamedPolicy::name)));
  }

  /** The same, for a command that has a target of its own. */
  Experiment examinedExperiment() {
    return experiment(
        List.of(
            pick(
                scenario.policies(List.of(PolicySettings.MAX_LAG, PolicySettings.MIN_LAG)),
                NamedPolicy::name)));
  }

  /** The policy that {@link #POLICY} picks, without the waits, which are to be found. */
  Experiment untunedExperiment() {
    Scenario.Variant variant = pick(scenario.variants(), each -> each.name().orElse(""));
    return experiment(List.of(NamedPolicy.of(PolicySettings.base(variant.settings()))));
  }

  /** The file that a setting asks for, checked against the inputs and the other outputs. */
  Optional<OutputFile> output(Key key) {
    Optional<OutputFile> file = settings().path(key).map(path -> OutputFile.at(path, taken));
    file.ifPresent(each -> taken.add(each.path()));
    return file;
  }

  /** Call before the work, so that a mistyped format is reported at once. */
  Consumer<Report> printer() {
    Format format = format();
    return report -> {
      invocation.print(out -> format.write(report, out, invocation.host().colour()));
      report.tape().ifPresent(this::noteLimits);
    };
  }

  /** Says what the tape's summary had to leave out. */
  private void noteLimits(TapeSummary summary) {
    if (summary.feeds().size() > TapeSummary.MOST_FEEDS) {
      note(
          "The tape has over %s feeds, so the rest are listed as one. Their events all count."
              .formatted(Words.number(TapeSummary.MOST_FEEDS)));
    }
  }

  void note(String message) {
    invocation.console().note(message);
  }

  /** Names a stall on standard error, whatever the format. */
  void warnOf(@Nullable Stall stall) {
    if (stall != null) {
      note(stall.message());
    }
  }

  void warnOf(List<String> warnings) {
    warnings.forEach(invocation.console().wrapping()::warn);
  }

  /** Repeats warnings on standard error, unless the text page has just shown them. */
  void warnUnlessOnPage(List<String> warnings) {
    if (format() != Format.TEXT) {
      warnings.forEach(this::note);
    }
  }

  @Override
  public void close() {
    if (tape != null) {
      tape.close();
    }
  }

  private Format format() {
    return settings().choice(FORMAT, Format.class).orElse(Format.TEXT);
  }

  private Experiment experiment(List<NamedPolicy> policies) {
    Settings settings = settings();
    WindowKind windows = WindowSettings.from(settings);
    Rules rules = settings.choice(RULES, Rules.class).orElse(Rules.FLINK);
    rules
        .unaligned(windows)
        .map(UnalignedFinding::of)
        .ifPresent(it -> warnOf(List.of(it.message() + " " + it.cost().text())));
    if (policies.stream()
        .map(NamedPolicy::policy)
        .anyMatch(
            policy ->
                policy.clock() != Clock.EVENT
                    && !policy.partitioning().equals(Partitioning.DEFAULT))) {
      note(
          "Partition and interval settings apply to the event clock only, so other clocks ignore them.");
    }
    Timestamps arrivals = FieldMapping.from(settings).timestamps(Role.ARRIVAL_TIME, "arrival_time");
    long atMillis = settings.read(AT, arrivals::parse).orElse(Instants.NONE);
    return new Experiment(
        windows,
        rules,
        withUsableGuard(withUsableTicks(policies), rules),
        scenario.readers(),
        atMillis,
        false,
        FreshnessRule.from(settings),
        Basis.COUNT,
        false);
  }

  /** A job file has to state an interval, and must still replay where there can be no ticks. */
  private List<NamedPolicy> withUsableTicks(List<NamedPolicy> policies) {
    if (!comesFromTheFile(PolicySettings.WATERMARK_INTERVAL)
        || policies.stream().allMatch(named -> named.policy().partitioning().interval().isZero())
        || tape().mapping().demands(Role.ARRIVAL_TIME)) {
      return policies;
    }
    note(
        "The tape has no arrival times to tick on, so in place of the file's watermark-interval,\nwatermarks move after every event. That is the strictest case.");
    return policies.stream()
        .map(named -> named.with(old -> old.withInterval(Duration.ZERO)))
        .toList();
  }

  /** A written job file also has a max-ahead, which not every tape and engine can apply. */
  private List<NamedPolicy> withUsableGuard(List<NamedPolicy> policies, Rules rules) {
    boolean otherEngine =
        !rules.hasMaxAhead()
            && (scenario.flags().has(RULES) || !scenario.file().has(PolicySettings.MAX_AHEAD));
    if (scenario.flags().has(PolicySettings.MAX_AHEAD)
        || policies.stream().allMatch(named -> named.policy().partitioning().maxAhead() == null)
        || (!otherEngine && tape().mapping().demands(Role.ARRIVAL_TIME))) {
      return policies;
    }
    note(
        "The job's max-ahead is left out: "
            + (otherEngine ? "that engine has no such guard." : "the tape has no arrival times."));
    return policies.stream().map(named -> named.with(old -> old.withMaxAhead(null))).toList();
  }

  private boolean comesFromTheFile(Key key) {
    return scenario.file().has(key) && !scenario.flags().has(key);
  }

  private <T> T pick(List<T> choices, Function<T, String> nameOf) {
    List<String> names = choices.stream().map(nameOf).toList();
    Optional<String> wanted = settings().text(POLICY);
    if (wanted.isEmpty()) {
      if (choices.size() > 1) {
        note(
            "Using %s, the first of %d policies. --policy NAME picks another."
                .formatted(Printable.quoted(names.get(0)), names.size()));
      }
      return choices.get(0);
    }
    if (!names.contains(wanted.get())) {
      String known = names.stream().limit(20).map(Printable::quoted).collect(joining(", "));
      String asked = Printable.quoted(wanted.get());
      throw settings()
          .problem(POLICY, "there is no policy %s. The policies are %s.".formatted(asked, known));
    }
    return choices.get(names.indexOf(wanted.get()));
  }
}
