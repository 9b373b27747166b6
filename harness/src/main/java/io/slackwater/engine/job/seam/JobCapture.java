package io.slackwater.engine.job.seam;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.operators.StreamMap;
import org.apache.flink.streaming.api.transformations.LegacySinkTransformation;
import org.apache.flink.streaming.api.transformations.LegacySourceTransformation;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.SinkTransformation;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.streaming.api.transformations.TimestampsAndWatermarksTransformation;
import org.apache.flink.util.function.RunnableWithException;
import org.jspecify.annotations.Nullable;

/** An environment that keeps a job in place of running it. It calls no source and no sink. */
public final class JobCapture extends StreamExecutionEnvironment {
  private final ClassLoader loader;
  private final List<Transformation<?>> submitted = new ArrayList<>();
  private List<Transformation<?>> latest = List.of();

  /** Ends the job's main method. An error, so that the job's own handlers let it pass. */
  private static final class Submitted extends Error {
    private static final long serialVersionUID = 1L;
  }

  public JobCapture(ClassLoader loader) {
    super(new Configuration(), loader);
    this.loader = loader;
    setParallelism(1);
  }

  /** As {@link #upToExecution}, with this as the one that {@code getExecutionEnvironment} gives. */
  public void asContext(RunnableWithException main) throws Exception {
    synchronized (JobCapture.class) {
      initializeContextEnvironment(
          configuration -> {
            configure(configuration);
            return this;
          });
      try {
        upToExecution(main);
      } finally {
        resetContextEnvironment();
      }
    }
  }

  /** Runs code that builds a job here, until it ends or executes the job. */
  public void upToExecution(RunnableWithException building) throws Exception {
    try {
      building.run();
      submitted.addAll(transformations);
    } catch (Submitted expected) {
      submitted.addAll(latest);
    }
    transformations.clear();
  }

  /** All that leads to a sink. */
  public CapturedJob job() {
    var outputs = new ArrayList<CapturedJob.Output>();
    List<Transformation<?>> ends = withoutSinks(submitted, outputs);
    var steps = new TreeMap<Integer, Transformation<?>>();
    ends.forEach(end -> end.getTransitivePredecessors().forEach(it -> steps.put(it.getId(), it)));
    setRuntimeMode(RuntimeExecutionMode.STREAMING);
    return new CapturedJob(
        super.generateStreamGraph(ends),
        loader,
        steps.values().stream()
            .<CapturedJob.Assigner<?>>map(JobCapture::assigner)
            .filter(Objects::nonNull)
            .toList(),
        outputs);
  }

  @Override
  public StreamGraph getStreamGraph(boolean clearTransformations) {
    return generateStreamGraph(transformations);
  }

  @Override
  public StreamGraph generateStreamGraph(List<Transformation<?>> steps) {
    latest = List.copyOf(steps);
    return super.generateStreamGraph(withoutSinks(steps, new ArrayList<>()));
  }

  @Override
  public JobClient executeAsync(StreamGraph graph) {
    throw new Submitted();
  }

  // Flink expands a sink into its writer and committer, which can already reach a file system.
  private static List<Transformation<?>> withoutSinks(
      List<Transformation<?>> steps, List<CapturedJob.Output> outputs) {
    var ends = new ArrayList<Transformation<?>>();
    for (Transformation<?> step : steps) {
      if (step instanceof SinkTransformation || step instanceof LegacySinkTransformation) {
        Transformation<?> end = inPlaceOf(step, step.getInputs().get(0));
        ends.add(end);
        outputs.add(
            new CapturedJob.Output(
                end.getId(), step.getName(), step.getUid(), end.getOutputType()));
      }
    }
    if (ends.isEmpty()) {
      throw new IllegalArgumentException("The job has no sink, so it has no output to compare.");
    }
    return ends;
  }

  private static <T> Transformation<T> inPlaceOf(Transformation<?> sink, Transformation<T> input) {
    return new OneInputTransformation<>(
        input,
        sink.getName(),
        new StreamMap<T, T>(row -> row),
        input.getOutputType(),
        sink.getParallelism());
  }

  @SuppressWarnings("deprecation") // Jobs still have SourceFunctions.
  private static <T> CapturedJob.@Nullable Assigner<T> assigner(Transformation<T> step) {
    WatermarkStrategy<T> strategy = WatermarkStrategy.noWatermarks();
    Object source = null;
    if (step instanceof SourceTransformation<T, ?, ?> modern) {
      strategy = modern.getWatermarkStrategy();
      source = modern.getSource();
    } else if (step instanceof LegacySourceTransformation<T> legacy) {
      source = legacy.getOperator().getUserFunction();
    } else if (step instanceof TimestampsAndWatermarksTransformation<T> downstream) {
      strategy = downstream.getWatermarkStrategy();
    } else {
      return null;
    }
    return new CapturedJob.Assigner<>(
        step.getId(), step.getName(), step.getUid(), strategy, step.getOutputType(), source);
  }
}
