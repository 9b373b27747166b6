package io.slackwater.replay.production;

import io.slackwater.io.Locations;
import io.slackwater.job.JobSettings;
import io.slackwater.message.RunFailedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the state that an earlier run left in a checkpoint folder. */
public final class SavedStates {
  // JOB-ID/chk-N/_metadata, or savepoint-NAME/_metadata
  private static final int DEEPEST = 3;

  private SavedStates() {}

  /** The job's newest completed checkpoint or savepoint, if its folder is on this machine. */
  public static Optional<Path> newestOf(JobSettings job) {
    return Optional.ofNullable(job.checkpoints().folder())
        .flatMap(Locations::local)
        .flatMap(SavedStates::newestIn);
  }

  // Flink writes _metadata last.
  private static Optional<Path> newestIn(Path folder) {
    if (!Files.isDirectory(folder)) {
      return Optional.empty();
    }
    try (Stream<Path> files = Files.walk(folder, DEEPEST, FileVisitOption.FOLLOW_LINKS)) {
      return files
          .filter(file -> file.endsWith("_metadata"))
          .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
          .map(Path::getParent);
    } catch (IOException | UncheckedIOException e) {
      throw new RunFailedException(
          "Cannot read the checkpoints in " + folder + ": " + e.getMessage(), e);
    }
  }
}
