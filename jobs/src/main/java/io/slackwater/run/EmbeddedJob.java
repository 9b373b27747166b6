package io.slackwater.run;

import io.slackwater.files.Scratch;
import io.slackwater.job.JobSettings;
import io.slackwater.job.ProductionJob;
import io.slackwater.message.Notices;
import io.slackwater.message.RunFailedException;
import io.slackwater.output.RunCounter;
import io.slackwater.seam.JobGraphs;
import io.slackwater.settings.Locations;
import io.slackwater.time.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.RpcOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.CompletedCheckpointStats;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.concurrent.FutureUtils;
import org.jspecify.annotations.Nullable;

/** The production job, running on a Flink inside this JVM. */
public final class EmbeddedJob implements AutoCloseable {
  private static final int RESTARTS_IN_A_ROW = 10;
  private static final Duration LOOK_EVERY = Duration.ofMillis(200);

  private static final Duration TO_ANSWER = Duration.ofSeconds(30);
  private static final Duration TO_SAVE = Duration.ofMinutes(1);
  private static final Duration TO_START = Duration.ofMinutes(10);
  private static final Duration NEVER = Duration.ofDays(30);

  private final Scratch scratch = Scratch.folder();
  private final JobID id;
  private final Notices notices;
  private final Runnable stopListening;
  private final Path checkpoints;
  private final MiniCluster cluster;
  private final CompletableFuture<JobResult> ending = new CompletableFuture<>();
  private volatile boolean admitted;
  private boolean wasRestarting;
  private boolean hasRestarted;
  private Duration notRunningFor = Duration.ZERO;

  private EmbeddedJob(JobSettings job, @Nullable String savedState, JobID id, Notices notices) {
    this.id = id;
    this.notices = notices;
    admitted = !job.input().isLive();
    stopListening = job.log().listen(notices, () -> admitted = true);
    checkpoints = StateFolder.folderOf(job).orElse(scratch.path()).resolve(id.toHexString());
    int tasks = Objects.requireNonNullElse(job.parallelism(), 1);
    cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(configuration(job, tasks, scratch, savedState))
                .setNumTaskManagers(1)
                .setNumSlotsPerTaskManager(tasks)
                .build());
  }

  /**
   * Starts the job, from {@code savedState} if that is given: a savepoint or a checkpoint.
   *
   * @param notices hears the job's warnings, from any thread
   */
  public static EmbeddedJob start(
      JobSettings job, @Nullable String savedState, JobID id, Notices notices) {
    var running = new EmbeddedJob(job, savedState, id, notices);
    try {
      running.submit(job);
      return running;
    } catch (Exception e) {
      RuntimeException failure = Failures.of(e, running.checkpoints);
      running.close();
      throw failure;
    }
  }

  /** Waits until every task runs. False if the job ends first, or {@code stop} comes. */
  public boolean awaitRunning(CompletableFuture<?> stop) {
    return await(stop, graph -> admitted && isRunning(graph));
  }

  /** As {@link #awaitRunning}, for the job's first checkpoint. */
  public boolean awaitCheckpoint(CompletableFuture<?> stop) {
    return await(stop, graph -> lastCheckpoint(graph).isPresent());
  }

  /** Waits for the job to end or for {@code stop}, and says whether it ended. */
  public boolean awaitEnd(CompletableFuture<?> stop) {
    await(stop, graph -> false);
    return ending.isDone();
  }

  /** Commits what has been published, and stops without closing a window. Returns the savepoint. */
  public String stopWithSavepoint() {
    // A job that is starting cannot take one yet, and one that is failing may never.
    for (Duration waited = Duration.ZERO; !isRunning(graph()); waited = waited.plus(LOOK_EVERY)) {
      if (isDoneWithin(ending, LOOK_EVERY)) {
        outcome();
        break;
      }
      if (graph().getState() == JobStatus.RESTARTING) {
        throw withoutSavepoint("it was failing.", null);
      }
      if (waited.compareTo(TO_ANSWER) > 0) {
        throw withoutSavepoint("it was still starting.", null);
      }
    }
    var lastMillis = lastCheckpoint(graph()).map(CompletedCheckpointStats::getEndToEndDuration);
    Duration limit = TO_SAVE.plusMillis(10 * lastMillis.orElse(0L));
    CompletableFuture<String> savepoint =
        cluster.stopWithSavepoint(id, null, false, SavepointFormatType.CANONICAL);
    if (!isDoneWithin(savepoint, limit)) {
      throw withoutSavepoint(
          "none was complete after %s. Does Kafka answer?"
              .formatted(Durations.roughly(limit.toMillis())),
          null);
    }
    try {
      return savepoint.join();
    } catch (CompletionException e) {
      throw withoutSavepoint(Failures.cause(fault(graph()).orElse(e), checkpoints), e);
    }
  }

  /** A restart sets the counts of {@link #outcome} back to zero. */
  public boolean hasRestarted() {
    return hasRestarted;
  }

  /** As {@link #outcome}, while it runs. Tasks report with their heartbeat, every ten seconds. */
  Map<String, Long> tallySoFar() {
    return Arrays.stream(graph().getAccumulatorResultsStringified())
        .filter(each -> each.getType().equals(LongCounter.class.getSimpleName()))
        .collect(Collectors.toMap(each -> each.getName(), each -> Long.valueOf(each.getValue())));
  }

  /** Waits for the end, and returns the accumulators that {@link RunCounter} reads. */
  public Map<String, Object> outcome() {
    awaitEnd(new CompletableFuture<>());
    try {
      return ending
          .get()
          .toJobExecutionResult(getClass().getClassLoader())
          .getAllAccumulatorResults();
    } catch (Exception e) {
      throw Failures.of(e, checkpoints);
    }
  }

  @Override
  public void close() {
    try (scratch) {
      stopListening.run();
      isDoneWithin(cluster.closeAsync(), TO_ANSWER);
    }
  }

  private void submit(JobSettings job) throws Exception {
    var flink = new StreamExecutionEnvironment(cluster.getConfiguration());
    ProductionJob.addTo(flink, job);
    JobGraph graph = JobGraphs.of(flink);
    graph.setJobID(id);
    cluster.start();
    answer(cluster.submitJob(graph));
    FutureUtils.forward(cluster.requestJobResult(id), ending);
  }

  // It tells of each restart on the way, and gives up on a job that cannot get going.
  private boolean await(CompletableFuture<?> stop, Predicate<AccessExecutionGraph> reached) {
    CompletableFuture<Object> either = CompletableFuture.anyOf(ending, stop);
    while (!isDoneWithin(either, LOOK_EVERY)) {
      AccessExecutionGraph graph = graph();
      if (reached.test(graph)) {
        return true;
      }
      boolean restarting = graph.getState() == JobStatus.RESTARTING;
      if (restarting && !wasRestarting) {
        Optional<Throwable> fault = fault(graph);
        fault.ifPresent(Failures::refuseIfUnrestorable);
        notices.note(
            "The job restarts from its last checkpoint. "
                + fault
                    .map(thrown -> Failures.cause(thrown, checkpoints))
                    .orElse("Run it with --verbose to see why."));
      }
      wasRestarting = restarting;
      hasRestarted |= restarting;
      notRunningFor = isRunning(graph) ? Duration.ZERO : notRunningFor.plus(LOOK_EVERY);
      if (notRunningFor.compareTo(TO_START) > 0) {
        throw withoutSavepoint(
            "it did not get going in %s. Run it with --verbose to see why."
                .formatted(Durations.format(TO_START)),
            null);
      }
      if (restarting
          && answer(cluster.requestClusterOverview()).getNumTaskManagersConnected() == 0) {
        throw withoutSavepoint("its TaskManager has died. Run it with --verbose to see why.", null);
      }
    }
    return false;
  }

  private AccessExecutionGraph graph() {
    return answer(cluster.getArchivedExecutionGraph(id));
  }

  private <T> T answer(CompletableFuture<T> question) {
    if (!isDoneWithin(question, TO_ANSWER)) {
      throw withoutSavepoint("the embedded Flink no longer answers.", null);
    }
    try {
      return question.join();
    } catch (CompletionException e) {
      throw Failures.of(e, checkpoints);
    }
  }

  private static Optional<Throwable> fault(AccessExecutionGraph graph) {
    for (var task : graph.getAllExecutionVertices()) {
      if (task.getFailureInfo().isPresent()) {
        return task.getFailureInfo().map(ErrorInfo::getException);
      }
    }
    return Optional.ofNullable(graph.getFailureInfo()).map(ErrorInfo::getException);
  }

  private static Optional<CompletedCheckpointStats> lastCheckpoint(AccessExecutionGraph graph) {
    return Optional.ofNullable(graph.getCheckpointStatsSnapshot())
        .map(stats -> stats.getHistory().getLatestCompletedCheckpoint());
  }

  private static RunFailedException withoutSavepoint(String why, @Nullable Exception cause) {
    return new RunFailedException(
        "The job stopped without a savepoint: "
            + why
            + "\nThe next run resumes from the last checkpoint.",
        cause);
  }

  private static boolean isRunning(AccessExecutionGraph graph) {
    return graph.getState() == JobStatus.RUNNING
        && graph.getAllVertices().values().stream()
            .flatMap(vertex -> Arrays.stream(vertex.getTaskVertices()))
            .allMatch(
                task ->
                    task.getExecutionState() == ExecutionState.RUNNING
                        || task.getExecutionState() == ExecutionState.FINISHED);
  }

  private static Configuration configuration(
      JobSettings job, int tasks, Scratch scratch, @Nullable String savedState) {
    // The job's own folder, if it has one, takes the place of this.
    String folder = Locations.withScheme(scratch.path().resolve("checkpoints").toString());
    String own = Objects.requireNonNullElse(job.checkpoints().folder(), folder);
    String restarts = job.input().isLive() ? "exponential-delay" : "none";
    Configuration configuration =
        EmbeddedFlink.configuration(scratch)
            .set(CoreOptions.DEFAULT_PARALLELISM, tasks)
            .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, folder)
            .set(CheckpointingOptions.SAVEPOINT_DIRECTORY, Locations.withScheme(own))
            // The one before the last can publish again what an expired transaction lost.
            .set(CheckpointingOptions.MAX_RETAINED_CHECKPOINTS, 2)
            // Incremental checkpoints hold absolute paths, so the folder could not be moved.
            .set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, false)
            // Within one process, a silence means only that all of it was paused.
            .set(HeartbeatManagerOptions.HEARTBEAT_TIMEOUT, NEVER)
            .set(RpcOptions.ASK_TIMEOUT_DURATION, NEVER)
            // Flink would restart for ever, with nobody watching its dashboard.
            .set(RestartStrategyOptions.RESTART_STRATEGY, restarts)
            .set(
                RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS,
                RESTARTS_IN_A_ROW);
    if (savedState != null) {
      configuration.set(StateRecoveryOptions.SAVEPOINT_PATH, savedState);
    }
    return configuration;
  }

  // It counts looks and not time, so that a pause of the whole process uses up only one.
  private static boolean isDoneWithin(CompletableFuture<?> future, Duration limit) {
    for (long looks = limit.dividedBy(LOOK_EVERY); looks > 0 && !future.isDone(); looks--) {
      try {
        future.get(LOOK_EVERY.toMillis(), TimeUnit.MILLISECONDS);
      } catch (TimeoutException | ExecutionException e) {
        // The loop's condition tells them apart.
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new RunFailedException("Interrupted while waiting for Flink.", e);
      }
    }
    return future.isDone();
  }
}
