package io.slackwater.replay.production;

import io.slackwater.files.Scratch;
import io.slackwater.io.Locations;
import io.slackwater.job.JobSettings;
import io.slackwater.job.ProductionJob;
import io.slackwater.message.BadInputException;
import io.slackwater.message.RunFailedException;
import io.slackwater.replay.flink.EmbeddedFlink;
import io.slackwater.seam.JobGraphs;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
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
      boolean restarting = cluster.getJobStatus(id).join() == JobStatus.RESTARTING;
      if (restarting && !wasRestarting) {
        notices.accept("The job restarts from its last checkpoint. " + taskFailure());
      }
      wasRestarting = restarting;
    }
    return ending.isDone();
  }

  /** Commits what has been published, and stops without closing a window. Returns the savepoint. */
  public String stopWithSavepoint() {
    try {
      // A job that is starting or restarting cannot take one.
      while (!isRunning() && !isDoneSoon(ending)) {
        Thread.onSpinWait();
      }
      return cluster.stopWithSavepoint(id, null, false, SavepointFormatType.CANONICAL).get();
    } catch (ExecutionException | InterruptedException e) {
      throw new RunFailedException("The job stopped without a savepoint: " + cause(e), e);
    }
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

  private String taskFailure() {
    for (var task : cluster.getArchivedExecutionGraph(id).join().getAllExecutionVertices()) {
      if (task.getFailureInfo().isPresent()) {
        return cause(task.getFailureInfo().get().getException());
      }
    }
    return "Run it with --verbose to see why.";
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
