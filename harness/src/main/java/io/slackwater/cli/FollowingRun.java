package io.slackwater.cli;

import io.slackwater.io.Delivery;
import io.slackwater.io.KafkaOutput;
import io.slackwater.io.Locations;
import io.slackwater.io.Outlet;
import io.slackwater.job.JobSettings;
import io.slackwater.replay.production.EmbeddedJob;
import io.slackwater.replay.production.JobWatch;
import io.slackwater.replay.production.RunSummary;
import io.slackwater.replay.production.SavedStates;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.time.Durations;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Runs the job on a topic until it is stopped, from the state that the last run saved. */
final class FollowingRun {
  static final Key FROM_SAVEPOINT =
      new Key(
          "from-savepoint",
          "PATH",
          "Resume from this, or none to start afresh. Default: the newest in --checkpoint-dir.");

  private FollowingRun() {}

  static void run(Settings settings, Invocation invocation) {
    Console console = invocation.console();
    JobSettings job =
        JobSettings.from(settings, invocation.host().environment()).prepared(console::notice);
    String folder = job.checkpoints().folder();
    Optional<String> saved = savedState(settings, job);
    saved.ifPresent(path -> console.notice("Resuming from " + path + "."));
    if (folder == null) {
      console.notice(
          "Warning: with no checkpoint-dir, the next run starts afresh and publishes its windows again.");
    }
    try (var stop = new StopSignal();
        var running = EmbeddedJob.start(job, saved.orElse(null));
        var unused = JobWatch.start(running, job, console::notice)) {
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
      invocation.print(RunSummary.of(running.outcome(), job, job.output()::placeOf));
    }
  }

  static boolean isToldToStartAfresh(Settings settings) {
    return settings.text(FROM_SAVEPOINT).equals(Optional.of("none"));
  }

  private static Optional<String> savedState(Settings settings, JobSettings job) {
    if (!settings.has(FROM_SAVEPOINT)) {
      return SavedStates.newestOf(job).map(Path::toString);
    }
    if (isToldToStartAfresh(settings)) {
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
}
