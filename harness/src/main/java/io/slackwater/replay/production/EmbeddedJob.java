package io.slackwater.replay.production;

import io.slackwater.files.Scratch;
import io.slackwater.io.Locations;
import io.slackwater.job.JobSettings;
import io.slackwater.job.ProductionJob;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.message.RunFailedException;
import io.slackwater.replay.flink.EmbeddedFlink;
import io.slackwater.seam.JobGraphs;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.state.BackendBuildingException;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.SerializedThrowable;
import org.jspecify.annotations.Nullable;

/** The production job, running on a Flink inside this JVM. */
public final class EmbeddedJob implements AutoCloseable {
  private static final int RESTARTS_IN_A_ROW = 10;
  private static final Duration LOOK_EVERY = Duration.ofMillis(200);

  private final Scratch scratch;
  private final MiniCluster cluster;
  private final JobID id;
  private final CompletableFuture<JobResult> ending;

  private EmbeddedJob(Scratch scratch, MiniCluster cluster, JobID id) {
    this.scratch = scratch;
    this.cluster = cluster;
    this.id = id;
    this.ending = cluster.requestJobResult(id);
  }

  /** Starts the job, from {@code savedState} if that is given: a savepoint or a checkpoint. */
  public static EmbeddedJob start(JobSettings job, @Nullable String savedState) {
    Scratch scratch = Scratch.folder();
    MiniCluster cluster = null;
    try {
      int tasks = Objects.requireNonNullElse(job.parallelism(), 1);
      Configuration configuration = configuration(job, tasks, scratch, savedState);
      var flink = new StreamExecutionEnvironment(configuration);
      ProductionJob.addTo(flink, job);
      JobGraph graph = JobGraphs.of(flink);
      cluster =
          new MiniCluster(
              new MiniClusterConfiguration.Builder()
                  .setConfiguration(configuration)
                  .setNumTaskManagers(1)
                  .setNumSlotsPerTaskManager(tasks)
                  .build());
      cluster.start();
      cluster.submitJob(graph).get();
      return new EmbeddedJob(scratch, cluster, graph.getJobID());
    } catch (Exception e) {
      release(cluster, scratch);
      throw failure(e);
    }
  }

  /**
   * Waits for the job to end or for {@code stop}, and tells of each restart on the way.
   *
   * @return whether the job ended
   */
  public boolean await(CompletableFuture<?> stop, Consumer<String> notices) {
    CompletableFuture<Object> either = CompletableFuture.anyOf(ending, stop);
    boolean wasRestarting = false;
    while (!isDoneSoon(either)) {
      boolean restarting = isRestarting();
      if (restarting && !wasRestarting) {
        Optional<Throwable> fault = taskFailure();
        fault.ifPresent(EmbeddedJob::refuseIfUnrestorable);
        notices.accept(
            "The job restarts from its last checkpoint. "
                + fault.map(EmbeddedJob::cause).orElse("Run it with --verbose to see why."));
      }
      wasRestarting = restarting;
    }
    return ending.isDone();
  }

  /** Commits what has been published, and stops without closing a window. Returns the savepoint. */
  public String stopWithSavepoint() {
    try {
      // A job that is starting cannot take one yet, and one that is failing may never.
      while (!isRunning() && !isDoneSoon(ending)) {
        if (isRestarting()) {
          throw withoutSavepoint("it was failing.", null);
        }
      }
      return cluster.stopWithSavepoint(id, null, false, SavepointFormatType.CANONICAL).get();
    } catch (ExecutionException | InterruptedException e) {
      throw withoutSavepoint(cause(e), e);
    }
  }

  /** As {@link #outcome}, while it runs. Tasks report with their heartbeat, every ten seconds. */
  Map<String, Long> tallySoFar() {
    return Arrays.stream(
            cluster.getArchivedExecutionGraph(id).join().getAccumulatorResultsStringified())
        .filter(each -> each.getType().equals(LongCounter.class.getSimpleName()))
        .collect(Collectors.toMap(each -> each.getName(), each -> Long.valueOf(each.getValue())));
  }

  /** Waits for the end, and returns the accumulators that {@link Tally} reads. */
  public Map<String, Object> outcome() {
    try {
      return ending
          .get()
          .toJobExecutionResult(getClass().getClassLoader())
          .getAllAccumulatorResults();
    } catch (Exception e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    release(cluster, scratch);
  }

  private Optional<Throwable> taskFailure() {
    for (var task : cluster.getArchivedExecutionGraph(id).join().getAllExecutionVertices()) {
      if (task.getFailureInfo().isPresent()) {
        return Optional.of(restored(task.getFailureInfo().get().getException()));
      }
    }
    return Optional.empty();
  }

  // No restart can mend this.
  private static void refuseIfUnrestorable(Throwable fault) {
    if (ExceptionUtils.indexOfType(fault, BackendBuildingException.class) >= 0) {
      throw new BadInputException(
          "The saved state cannot be opened. A checkpoint, unlike a savepoint, needs the back end that\nwrote it: try the other --state-backend. Flink says: "
              + Printable.shortened(cause(fault), 200),
          fault);
    }
  }

  private static RunFailedException withoutSavepoint(String why, @Nullable Exception cause) {
    return new RunFailedException(
        "The job stopped without a savepoint: "
            + why
            + "\nWith a checkpoint-dir, the next run resumes from the last checkpoint.",
        cause);
  }

  private boolean isRestarting() {
    return cluster.getJobStatus(id).join() == JobStatus.RESTARTING;
  }

  private boolean isRunning() {
    var graph = cluster.getArchivedExecutionGraph(id).join();
    return graph.getState() == JobStatus.RUNNING
        && graph.getAllVertices().values().stream()
            .allMatch(vertex -> vertex.getAggregateState() == ExecutionState.RUNNING);
  }

  private static Configuration configuration(
      JobSettings job, int tasks, Scratch scratch, @Nullable String savedState) {
    Configuration configuration = EmbeddedFlink.configuration(scratch);
    configuration.set(CoreOptions.DEFAULT_PARALLELISM, tasks);
    // The job's own folder, if it has one, takes the place of this.
    String folder = Locations.withScheme(scratch.path().resolve("checkpoints").toString());
    configuration.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, folder);
    configuration.set(
        CheckpointingOptions.SAVEPOINT_DIRECTORY,
        Locations.withScheme(Objects.requireNonNullElse(job.checkpoints().folder(), folder)));
    // Flink would restart for ever, with nobody watching its dashboard.
    configuration.set(
        RestartStrategyOptions.RESTART_STRATEGY,
        job.input().isLive() ? "exponential-delay" : "none");
    configuration.set(
        RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS, RESTARTS_IN_A_ROW);
    if (savedState != null) {
      configuration.set(StateRecoveryOptions.SAVEPOINT_PATH, savedState);
    }
    return configuration;
  }

  private static boolean isDoneSoon(CompletableFuture<?> future) {
    try {
      future.get(LOOK_EVERY.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException | InterruptedException e) {
      throw failure(e);
    }
  }

  private static RuntimeException failure(Throwable thrown) {
    BadInputException refusal =
        ExceptionUtils.throwableOfType(restored(thrown), BadInputException.class);
    return refusal != null
        ? refusal
        : new RunFailedException("The job failed: " + cause(thrown), thrown);
  }

  private static String cause(Throwable thrown) {
    return ExceptionUtils.getRootCauseMessage(restored(thrown));
  }

  private static Throwable restored(Throwable thrown) {
    return SerializedThrowable.get(thrown, EmbeddedJob.class.getClassLoader());
  }

  private static void release(@Nullable MiniCluster cluster, Scratch scratch) {
    try (scratch) {
      if (cluster != null) {
        cluster.closeAsync().join();
      }
    }
  }
}
