package io.slackwater.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.slackwater.event.FieldMapping;
import io.slackwater.event.Role;
import io.slackwater.files.Scratch;
import io.slackwater.freshness.FreshnessRule;
import io.slackwater.io.Delivery;
import io.slackwater.io.FileInput;
import io.slackwater.io.FolderOutput;
import io.slackwater.io.KafkaClients;
import io.slackwater.io.KafkaInput;
import io.slackwater.io.KafkaOutput;
import io.slackwater.io.Locations;
import io.slackwater.io.Outlet;
import io.slackwater.io.Variables;
import io.slackwater.job.Checkpoints;
import io.slackwater.job.JobSettings;
import io.slackwater.policy.Clock;
import io.slackwater.policy.PolicySettings;
import io.slackwater.replay.production.EmbeddedJob;
import io.slackwater.replay.production.ResultFiles;
import io.slackwater.replay.production.RunSummary;
import io.slackwater.replay.production.SavedStates;
import io.slackwater.scenario.Scenario;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.tape.Tapes;
import io.slackwater.tape.kafka.TapeMessages;
import io.slackwater.time.Durations;
import io.slackwater.window.WindowSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code run}: the production job, on an embedded Flink. */
final class RunCommand implements Command {
  private static final Key FROM_SAVEPOINT =
      new Key(
          "from-savepoint",
          "PATH",
          "Resume from this, or none to start afresh. Default: the newest in --checkpoint-dir.");

  @Override
  public Usage usage() {
    return new Usage(
        "run",
        "Run the production job on an embedded Flink.",
        "JOB-OR-TAPE",
        List.of(
            new Section(
                "The job",
                Key.all(
                    List.of(FileInput.TAPE),
                    KafkaClients.KEYS,
                    JobSettings.OWN_KEYS,
                    List.of(FROM_SAVEPOINT))),
            new Section("Windows and policy", Key.all(WindowSettings.KEYS, PolicySettings.KEYS)),
            new Section("Freshness", FreshnessRule.KEYS),
            new Section("Fields", Key.all(FieldMapping.KEYS, Tapes.KEYS))),
        List.of(
            "slackwater run job.yaml",
            "slackwater run scenarios/backfill.yaml --lag 18s --output results",
            "slackwater run job.yaml --bootstrap-servers localhost:9092 --topic orders --output kafka"));
  }

  @Override
  public ExitCode run(Invocation invocation) {
    Settings given =
        overridden(JobFiles.file(invocation), JobFiles.flags(invocation, FileInput.TAPE));
    Settings settings =
        new Variables(invocation.host().environment()).expand(given, JobSettings.OWN_KEYS);
    if (settings.has(KafkaInput.TOPIC) && !settings.isOn(KafkaInput.UNTIL_END)) {
      runUntilStopped(settings, invocation);
    } else if (settings.has(FROM_SAVEPOINT)) {
      throw settings.problem(
          FROM_SAVEPOINT,
          "only a job that follows a topic resumes. A run to the end starts afresh.");
    } else {
      // Its last state has every window closed, and must not be what a later run resumes from.
      runToTheEnd(settings.without(List.of(Checkpoints.FOLDER)), invocation);
    }
    return ExitCode.DONE;
  }

  private static void runUntilStopped(Settings settings, Invocation invocation) {
    Console console = invocation.console();
    JobSettings job =
        JobSettings.from(settings, invocation.host().environment()).prepared(console::notice);
    String folder = job.checkpoints().folder();
    Optional<String> saved = savedState(settings, folder);
    saved.ifPresent(path -> console.notice("Resuming from " + path + "."));
    if (folder == null) {
      console.notice(
          "Warning: with no checkpoint-dir, the next run starts afresh and publishes its windows again.");
    }
    try (var stop = new StopSignal();
        var running = EmbeddedJob.start(job, saved.orElse(null))) {
      console.notice(
          "Running. Results go to %s%s. Ctrl-C stops it."
              .formatted(
                  job.output().placeOf(Outlet.RESULTS),
                  job.output() instanceof KafkaOutput kafka
                          && kafka.delivery() == Delivery.AT_LEAST_ONCE
                      ? ""
                      : " every " + Durations.format(job.checkpoints().interval())));
      if (!running.await(stop.requested(), console::notice)) {
        console.notice("Stopping with a savepoint. Ctrl-C again stops at once.");
        String savepoint = running.stopWithSavepoint();
        if (folder != null) {
          console.notice("Saved " + savepoint + ".");
        }
      }
      summarise(running.outcome(), job, job.output()::placeOf, invocation);
    }
  }

  private static void runToTheEnd(Settings settings, Invocation invocation) {
    Map<String, String> environment = invocation.host().environment();
    if (settings.has(KafkaInput.TOPIC)) {
      finish(JobSettings.from(settings, environment), settings, invocation);
      return;
    }
    // First, so that a mistake in the job shows before a long tape has been read. The tape, which
    // may be a generated one, takes the place of this input below.
    JobSettings job =
        JobSettings.from(
            settings.has(Scenario.GENERATE) ? settings.with(FileInput.TAPE, "-") : settings,
            environment);
    try (TapeMessages tape = JobFiles.tape(settings, invocation)) {
      if (job.policy().clock() == Clock.ARRIVAL) {
        tape.require(Role.ARRIVAL_TIME);
      } else if (job.policy().clock() == Clock.RECORDED) {
        tape.require(Role.WATERMARK);
      }
      finish(job.between(tape.asInput(), job.output()), settings, invocation);
    }
  }

  private static void finish(JobSettings unchecked, Settings settings, Invocation invocation) {
    JobSettings job = unchecked.prepared(invocation.console()::notice);
    Optional<Path> folder =
        job.output() instanceof FolderOutput files
            ? Locations.local(files.folder())
            : Optional.empty();
    if (folder.isEmpty()) {
      summarise(outcomeOf(job, invocation), job, job.output()::placeOf, invocation);
      return;
    }
    Path here = Path.of("").toAbsolutePath();
    var files =
        new ResultFiles(
            folder.get().startsWith(here) && !folder.get().equals(here)
                ? here.relativize(folder.get())
                : folder.get(),
            job.outlets(),
            settings.paths(FileInput.TAPE));
    try (Scratch scratch = Scratch.folder()) {
      var parts = new FolderOutput(scratch.path().toString());
      Map<String, Object> outcome = outcomeOf(job.between(job.input(), parts), invocation);
      files.gather(parts);
      summarise(outcome, job, files::placeOf, invocation);
    }
  }

  private static Map<String, Object> outcomeOf(JobSettings job, Invocation invocation) {
    try (var running = EmbeddedJob.start(job, null)) {
      running.await(new CompletableFuture<>(), invocation.console()::notice);
      return running.outcome();
    }
  }

  private static Optional<String> savedState(Settings settings, @Nullable String folder) {
    if (!settings.has(FROM_SAVEPOINT)) {
      return Optional.ofNullable(folder)
          .flatMap(Locations::local)
          .flatMap(SavedStates::newestIn)
          .map(Path::toString);
    }
    if (settings.text(FROM_SAVEPOINT).equals(Optional.of("none"))) {
      return Optional.empty();
    }
    Optional<String> location = Locations.read(settings, FROM_SAVEPOINT);
    if (location
        .flatMap(Locations::local)
        .filter(path -> !path.endsWith("_metadata") && !Files.exists(path.resolve("_metadata")))
        .isPresent()) {
      throw settings.problem(
          FROM_SAVEPOINT,
          location.orElseThrow()
              + " holds no _metadata. Name the folder of a savepoint or a checkpoint.");
    }
    return location;
  }

  /** A flag that names one end takes the place of the file's other way of naming it. */
  private static Settings overridden(Settings file, Settings flags) {
    var dropped = new ArrayList<Key>();
    if (flags.has(FileInput.TAPE)) {
      dropped.add(KafkaInput.TOPIC);
    }
    // A trial on a tape must not write to production's topics.
    if (flags.has(FileInput.TAPE)
        || flags
            .text(FolderOutput.FOLDER)
            .filter(folder -> !folder.equals(FolderOutput.NONE))
            .isPresent()) {
      dropped.addAll(KafkaOutput.TOPIC_KEYS);
    }
    if (KafkaOutput.TOPIC_KEYS.stream().anyMatch(flags::has)) {
      dropped.add(FolderOutput.FOLDER);
    }
    return flags.over(file.without(dropped));
  }

  private static void summarise(
      Map<String, Object> outcome,
      JobSettings job,
      Function<Outlet, String> placeOf,
      Invocation invocation) {
    String summary = RunSummary.of(outcome, job, placeOf);
    invocation.print(out -> out.write(summary.getBytes(UTF_8)));
  }
}
