package io.slackwater.run;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.slackwater.job.JobSettings;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.message.RunFailedException;
import io.slackwater.settings.Locations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.api.common.JobID;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The folder in which {@code run} keeps one job's state, held by one process at a time.
 *
 * <p>File times do not survive a copy, and checkpoint ids start again with a fresh job. So the
 * folder lists its runs in order, and the newest state is the last one of the last run that has
 * any.
 */
public final class StateFolder implements AutoCloseable {
  private static final String RUNS = "runs.txt";
  private static final String FORMAT = "slackwater.runs/1";
  // JOB-ID/chk-N
  private static final int DEEPEST = 2;
  // Closing a second channel to the file would release the first one's lock.
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path folder;
  private final @Nullable FileChannel lock;

  private StateFolder(Path folder, @Nullable FileChannel lock) {
    this.folder = folder;
    this.lock = lock;
  }

  /** Takes the job's folder; null if it has none on this machine. A crash releases it too. */
  public static @Nullable StateFolder lock(JobSettings job) {
    return folderOf(job).map(folder -> lock(folder, job)).orElse(null);
  }

  /** As {@link #lock}, for a run that saves nothing, and so can do without a folder to write in. */
  public static @Nullable StateFolder lockIfPossible(JobSettings job) {
    return folderOf(job)
        .filter(Files::isDirectory)
        .map(folder -> Files.isWritable(folder) ? lock(folder, job) : new StateFolder(folder, null))
        .orElse(null);
  }

  static Optional<Path> folderOf(JobSettings job) {
    return Optional.ofNullable(job.checkpoints().folder()).flatMap(Locations::local);
  }

  private static StateFolder lock(Path named, JobSettings job) {
    try {
      Path folder = Files.createDirectories(named).toRealPath();
      if (!HELD.contains(folder)) {
        var channel = FileChannel.open(folder.resolve("run.lock"), CREATE, WRITE);
        if (channel.tryLock() != null) {
          HELD.add(folder);
          return new StateFolder(folder, channel);
        }
        channel.close();
      }
    } catch (IOException e) {
      throw unusable(named, e);
    }
    throw new BadInputException(
        "The job %s is already running: another process holds %s.\nBoth would publish every window. Stop that one, or give this one another name and other output topics."
            .formatted(job.name(), named));
  }

  /** The state to resume from. */
  public Optional<SavedState> newest() {
    Map<String, List<SavedState>> byRun =
        states().stream().collect(Collectors.groupingBy(SavedState::run));
    List<List<String>> runs = runs();
    int last = runs.size() - 1;
    while (last >= 0 && !byRun.containsKey(runs.get(last).get(0))) {
      last--;
    }
    Comparator<SavedState> byId = Comparator.comparingLong(SavedState::checkpointId);
    var candidates = new ArrayList<SavedState>();
    if (last >= 0) {
      candidates.add(Collections.max(requireNonNull(byRun.get(runs.get(last).get(0))), byId));
    }
    // The rest was written by a cluster or by 0.1.0. The newest must lead by both id and file time.
    runs.subList(0, last + 1).forEach(byRun.keySet()::removeAll);
    byRun.values().forEach(candidates::addAll);
    Comparator<SavedState> byTime = Comparator.comparingLong(SavedState::modifiedMillis);
    Optional<SavedState> highest = candidates.stream().max(byId.thenComparing(byTime));
    Optional<SavedState> latest = candidates.stream().max(byTime.thenComparing(byId));
    if (!highest.equals(latest)) {
      throw new BadInputException(
          """
          It is not clear which state is the newest. The highest checkpoint number is in
            %s
          but the latest file time is in
            %s
          Name one with --from-savepoint: the first if the folder was copied, the second if the job was started afresh."""
              .formatted(highest.orElseThrow().folder(), latest.orElseThrow().folder()));
    }
    return highest;
  }

  /**
   * Gives up the newest state for the checkpoint before it, if that is safe.
   *
   * @param isSafe takes their ids, the earlier first
   */
  public Optional<SavedState> stepBack(BiPredicate<Long, Long> isSafe) {
    SavedState lost = newest().orElse(null);
    if (lost == null) {
      return Optional.empty();
    }
    Optional<SavedState> before =
        states().stream()
            .filter(it -> it.run().equals(lost.run()) && it.checkpointId() < lost.checkpointId())
            .max(Comparator.comparingLong(SavedState::checkpointId))
            .filter(it -> isSafe.test(it.checkpointId(), lost.checkpointId()));
    try {
      if (before.isPresent()) {
        Files.move(lost.folder().resolve(SavedState.METADATA), lost.folder().resolve("aborted"));
      }
      return before;
    } catch (IOException e) {
      throw unusable(folder, e);
    }
  }

  /** Lists a run that is about to start, and beside it any state that no run has listed yet. */
  public void begin(JobID job) {
    List<List<String>> runs = runs();
    Stream<String> unlisted =
        states().stream()
            .map(SavedState::run)
            .distinct()
            .filter(found -> runs.stream().noneMatch(run -> run.contains(found)));
    var lines = new ArrayList<>(List.of(FORMAT));
    runs.forEach(run -> lines.add(String.join("\t", run)));
    lines.add(
        Stream.concat(Stream.of(SavedState.runOf(job.toHexString())), unlisted)
            .collect(joining("\t")));
    try {
      Path draft =
          Files.write(folder.resolve(RUNS + ".tmp"), lines, CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
      Files.move(draft, folder.resolve(RUNS), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw unusable(folder, e);
    }
  }

  /**
   * Removes the checkpoints of all listed runs but {@code kept}, once newer state exists. Those of
   * a cluster, which may still be using them, stay. So do savepoints.
   */
  public void removeCheckpoints(@Nullable JobID kept) {
    try (Stream<Path> entries = Files.list(folder)) {
      List<String> own = runs().stream().map(run -> run.get(0)).toList();
      entries
          .filter(SavedState::holdsCheckpoints)
          .filter(run -> own.contains(SavedState.runOf(String.valueOf(run.getFileName()))))
          .filter(run -> kept == null || !run.endsWith(kept.toHexString()))
          .forEach(run -> FileUtils.deleteDirectoryQuietly(run.toFile()));
    } catch (IOException | UncheckedIOException | RunFailedException | BadInputException e) {
      // They only take up room, which is no reason to stop the job. A later run removes them.
    }
  }

  @Override
  public void close() {
    HELD.remove(folder);
    IOUtils.closeQuietly(lock);
  }

  private List<List<String>> runs() {
    Path file = folder.resolve(RUNS);
    try {
      List<String> lines = Files.exists(file) ? Files.readAllLines(file) : List.of();
      if (!lines.isEmpty() && !lines.get(0).equals(FORMAT)) {
        throw new BadInputException(
            "%s starts with %s, not %s. Use the version of Slackwater that wrote it."
                .formatted(file, Printable.quoted(lines.get(0)), FORMAT));
      }
      return lines.stream().skip(1).map(line -> List.of(line.split("\t", -1))).toList();
    } catch (CharacterCodingException e) {
      throw new BadInputException(
          file + " is damaged: it is not text. Copy it again, or delete it.", e);
    } catch (IOException e) {
      throw unusable(folder, e);
    }
  }

  private List<SavedState> states() {
    try (Stream<Path> paths = Files.walk(folder, DEEPEST, FileVisitOption.FOLLOW_LINKS)) {
      return paths.map(SavedState::new).filter(SavedState::isComplete).toList();
    } catch (IOException | UncheckedIOException e) {
      throw unusable(folder, e);
    }
  }

  private static RunFailedException unusable(Path folder, Exception cause) {
    return new RunFailedException(
        "Cannot keep checkpoints in %s: %s\nMend that, or give another checkpoint-dir."
            .formatted(folder, ExceptionUtils.getRootCauseMessage(cause)),
        cause);
  }
}
