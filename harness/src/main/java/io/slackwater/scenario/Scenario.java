package io.slackwater.scenario;

import io.slackwater.files.OutputFile;
import io.slackwater.files.Scratch;
import io.slackwater.filesystem.FileInput;
import io.slackwater.job.JobSettings;
import io.slackwater.kafka.KafkaInput;
import io.slackwater.message.BadInputException;
import io.slackwater.policy.PolicySettings;
import io.slackwater.policy.Readers;
import io.slackwater.scenario.generate.TapeSpec;
import io.slackwater.scenario.generate.TapeWriter;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.settings.Variables;
import io.slackwater.tape.Tape;
import io.slackwater.tape.TapeListener;
import io.slackwater.tape.format.InputFile;
import io.slackwater.tape.read.Tapes;
import io.slackwater.window.WindowSettings;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

/**
 * What a command was asked to do: a scenario file if there is one, with flags laid over it.
 *
 * @param file empty if only a tape was named
 * @param tapes empty if the scenario generates its tape
 */
public record Scenario(Settings flags, Settings file, Optional<Path> path, List<Path> tapes) {
  public static final Key GENERATE =
      new Key("generate", "SETTINGS", "A generated tape, in place of a file.");
  public static final Key WRITE =
      new Key("write", "FILE", "Write a job file, or the SQL script, with the chosen policy.");
  private static final Key POLICIES = new Key("policies", "LIST", "Named policies.");
  private static final Key NAME = new Key("name", "TEXT", "What reports call the policy.");

  /** Reads a scenario, tapes, or a scenario and tapes that replace its own. */
  public static Scenario of(Arguments arguments, Settings flags) {
    Optional<Path> path = arguments.file();
    Settings file = arguments.readFile();
    if (file.has(FileInput.TAPE) && file.has(GENERATE)) {
      throw file.problem(GENERATE, "cannot go with \"tape\". Keep one of them.");
    }
    if (arguments.hasJob()) {
      throw new BadInputException(
          "Only compare and tune take a SQL script or a jar. Name just its tape.");
    }
    List<Path> named = arguments.tapes();
    List<Path> tapes = named.isEmpty() ? file.paths(FileInput.TAPE) : named;
    if (tapes.isEmpty() && !file.has(GENERATE)) {
      throw new BadInputException(
          path.map(
                  each ->
                      each + " names no tape. Add \"tape: FILE\" to it, or name a tape after it.")
              .orElse("Name a tape or a scenario, or - for standard input."));
    }
    return new Scenario(flags, file, path, tapes);
  }

  /** The file's settings, with the flags over them. */
  public Settings settings() {
    // A flag that picks another kind of window replaces the file's kind.
    if (flags.has(WindowSettings.SESSION_GAP)) {
      return flags.over(file.without(WindowSettings.KEYS));
    }
    return flags.over(
        flags.has(WindowSettings.WINDOW)
            ? file.without(List.of(WindowSettings.SESSION_GAP))
            : file);
  }

  /** The settings of each entry of {@code policies}, or just {@link #settings} if there is none. */
  public List<Variant> variants() {
    List<Settings> entries = file.sections(POLICIES);
    if (entries.isEmpty()) {
      return List.of(new Variant(Optional.empty(), guarded(settings())));
    }
    entries.forEach(entry -> entry.requireKnown(Key.all(List.of(NAME), PolicySettings.KEYS)));
    return entries.stream()
        .map(entry -> new Variant(entry.text(NAME), guarded(flags.over(entry).over(settings()))))
        .toList();
  }

  /** A job on a topic has a max-ahead by default, and so has one that is being written. */
  private Settings guarded(Settings settings) {
    return file.has(KafkaInput.TOPIC) || flags.has(WRITE)
        ? PolicySettings.guarded(settings)
        : settings;
  }

  /** Every policy, in order. The first is the baseline. */
  public List<NamedPolicy> policies() {
    return policies(PolicySettings.AUTO_KEYS);
  }

  /** The same, where only these flags need a lag that tunes itself. */
  public List<NamedPolicy> policies(List<Key> ofAuto) {
    var policies = new ArrayList<NamedPolicy>();
    for (Variant variant : variants()) {
      policies.addAll(variant.policies());
      PolicySettings.requireFewEnough(policies.size());
    }
    if (policies.stream().allMatch(named -> named.policy().auto() == null)) {
      ofAuto.stream()
          .filter(flags::has)
          .findFirst()
          .ifPresent(
              key -> {
                throw flags.problem(
                    key, "goes with --lag auto. To find a fixed lag for a target, use tune.");
              });
    }
    return policies;
  }

  /**
   * A file with a topic is Slackwater's own job, which reads with all its tasks and leaves the
   * spare ones out of the watermark.
   */
  public Readers readers() {
    boolean isOwnJob = file.has(KafkaInput.TOPIC);
    return new Readers(
        Readers.countIn(settings(), Readers.KEY)
            .or(() -> isOwnJob ? tasksOfTheJob() : Optional.empty())
            .orElse(1),
        !isOwnJob);
  }

  private Optional<Integer> tasksOfTheJob() {
    return Readers.countIn(file, JobSettings.PARALLELISM);
  }

  /** Opens the tape files, or generates the tape. */
  public Tape openTape(InputStream stdin, Variables variables, TapeListener listener) {
    return Tapes.open(
        tapes.isEmpty()
            ? generate(file.section(GENERATE), listener::progress)
            : InputFile.all(tapes, stdin),
        settings(),
        variables,
        listener);
  }

  /** A {@link #GENERATE} section's tape. It is a file, so that every tape flag applies. */
  public static List<InputFile> generate(Settings section, DoubleConsumer progress) {
    section.requireKnown(TapeSpec.KEYS);
    TapeSpec spec = TapeSpec.from(section);
    Scratch scratch = Scratch.folder();
    Path file = scratch.path().resolve("generated.jsonl");
    OutputFile.at(file, List.of()).write(out -> TapeWriter.JSONL.write(spec, out, progress));
    return List.of(InputFile.generated(file, scratch));
  }

  /** Every file that the command reads. */
  public List<Path> inputs() {
    return Stream.concat(path.stream(), tapes.stream()).toList();
  }

  /** One entry of a scenario's {@code policies}. */
  public record Variant(Optional<String> name, Settings settings) {
    List<NamedPolicy> policies() {
      List<NamedPolicy> plain = PolicySettings.all(settings).stream().map(NamedPolicy::of).toList();
      return plain.stream()
          .map(
              each ->
                  new NamedPolicy(
                      name.map(own -> plain.size() == 1 ? own : own + ", " + each.name())
                          .orElse(each.name()),
                      each.policy()))
          .toList();
    }
  }
}
