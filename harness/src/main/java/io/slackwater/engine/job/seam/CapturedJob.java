package io.slackwater.engine.job.seam;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/** A user's job as Flink would run it, before anything of it has started. */
public final class CapturedJob {
  final StreamGraph graph;
  final ClassLoader loader;
  private final List<Assigner<?>> assigners;
  private final List<Output> outputs;

  /** A place in the job's graph. */
  public sealed interface Step {
    int node();

    String name();

    @Nullable String uid();

    TypeInformation<?> type();
  }

  /**
   * A step that gives records their timestamps and makes watermarks.
   *
   * @param source null if it is a step downstream of the sources
   */
  public record Assigner<T>(
      int node,
      String name,
      @Nullable String uid,
      WatermarkStrategy<T> strategy,
      TypeInformation<T> type,
      @Nullable Object source)
      implements Step {}

  /** Where the job has a sink. */
  public record Output(int node, String name, @Nullable String uid, TypeInformation<?> type)
      implements Step {}

  CapturedJob(
      StreamGraph graph, ClassLoader loader, List<Assigner<?>> assigners, List<Output> outputs) {
    this.graph = graph;
    this.loader = loader;
    this.assigners = assigners;
    this.outputs = outputs;
  }

  /** The sources too. Each comes after those upstream of it. */
  public List<Assigner<?>> assigners() {
    return assigners;
  }

  public List<Assigner<?>> sources() {
    return assigners.stream().filter(each -> each.source() != null).toList();
  }

  public List<Output> outputs() {
    return outputs;
  }

  public ClassLoader loader() {
    return loader;
  }

  public <T> TypeSerializer<T> serializer(TypeInformation<T> type) {
    return type.createSerializer(graph.getExecutionConfig().getSerializerConfig());
  }

  /** A copy as a task would get it, so that no run sees the state of another. */
  public <T extends Serializable> T copy(T original) {
    try {
      return InstantiationUtil.clone(original, loader);
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(original.getClass() + " cannot be serialized.", e);
    }
  }
}
