package io.slackwater.runner.seam;

import io.slackwater.multiplex.seam.NoMetrics;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.RecordTimestampAssigner;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.runtime.partitioner.ForwardPartitioner;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/** A user's job as Flink would run it, before anything of it has started. */
public final class CapturedJob {
  private static final Set<String> GENERATORS =
      Set.of(
          "NumberSequenceSource",
          "DataGeneratorSource",
          "FromElementsFunction",
          "FromIteratorFunction");

  final StreamGraph graph;
  final ClassLoader loader;
  final Map<String, String> cachedFiles;
  private final ClassLoader ofBoth;
  private final List<Assigner<?>> assigners;
  private final List<Output> outputs;

  /** A place in the job's graph. */
  public sealed interface Step {
    int node();

    String name();

    @Nullable String uid();

    TypeInformation<?> type();

    Topics topics();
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
      @Nullable Source source)
      implements Step {
    @Override
    public Topics topics() {
      return source == null ? Topics.NONE : Topics.of(source.connector());
    }

    /** As {@link PrivateFields#find}, in its connector. */
    public Optional<Object> privateField(String path) {
      return PrivateFields.find(source == null ? null : source.connector(), path);
    }

    public Assigner<T> with(WatermarkStrategy<T> changed) {
      return new Assigner<>(node, name, uid, changed, type, source);
    }
  }

  /**
   * What a job reads from.
   *
   * @param connector Flink's Source, or a SourceFunction
   * @param sparesIdle whether a task with no partition marks itself idle, and is believed
   */
  public record Source(Object connector, boolean bounded, boolean sparesIdle) {}

  /** Where the job has a sink. */
  public record Output(
      int node, String name, @Nullable String uid, TypeInformation<?> type, Topics topics)
      implements Step {}

  CapturedJob(
      StreamGraph graph,
      ClassLoader loader,
      Map<String, String> cachedFiles,
      List<Assigner<?>> assigners,
      List<Output> outputs) {
    this.cachedFiles = cachedFiles;
    this.graph = graph;
    this.loader = loader;
    // A copy can hold classes of the runner, which the job's own loader need not see.
    this.ofBoth =
        new ClassLoader(loader) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            return Class.forName(name);
          }
        };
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

  /** Empty unless the job sets one. */
  public Optional<Duration> watermarkInterval() {
    return graph
        .getExecutionConfig()
        .toConfiguration()
        .getOptional(PipelineOptions.AUTO_WATERMARK_INTERVAL);
  }

  /** Empty unless the job takes checkpoints. */
  public Optional<Duration> checkpointInterval() {
    CheckpointConfig config = graph.getCheckpointConfig();
    return Optional.of(Duration.ofMillis(config.getCheckpointInterval()))
        .filter(unused -> config.isCheckpointingEnabled());
  }

  /**
   * That which Flink shows, without the number that SQL's planner adds. Steps that share one count
   * on from the second.
   */
  public String nameOf(int node) {
    Function<StreamNode, String> plain =
        step ->
            step.getOperatorName()
                .replaceFirst("^Global(?=WindowAggregate)", "")
                .replaceFirst("\\[\\d+]$", "");
    String name = plain.apply(graph.getStreamNode(node));
    long before =
        graph.getStreamNodes().stream()
            .filter(step -> step.getId() < node && plain.apply(step).equals(name))
            .count();
    return before == 0 ? name : name + " #" + (before + 1);
  }

  public int parallelismOf(int node) {
    int own = graph.getStreamNode(node).getParallelism();
    return own > 0 ? own : Math.max(1, graph.getExecutionConfig().getParallelism());
  }

  /**
   * Whether this is a source that comes to an end. A generated one with event time does not count,
   * since a test gives that to a job only in place of a stream.
   */
  public boolean ends(Assigner<?> step) {
    boolean hasEventTime =
        !(copy(step.strategy()).createTimestampAssigner(() -> NoMetrics.GROUP)
                instanceof RecordTimestampAssigner)
            || assigners.stream()
                .anyMatch(
                    other ->
                        other.node() != step.node()
                            && upstreamOf(other.node()).contains(step.node()));
    Source source = step.source();
    return source != null
        && source.bounded()
        && !(hasEventTime && GENERATORS.contains(source.connector().getClass().getSimpleName()));
  }

  /** The step itself, and all that lead to it. */
  public Set<Integer> upstreamOf(int node) {
    return upstream(node, edge -> true);
  }

  /** Whether a step with keyed state, and so with timers, leads to this one. */
  public boolean followsState(int node) {
    return upstreamOf(node).stream()
        .anyMatch(step -> graph.getStreamNode(step).getStateKeySerializer() != null);
  }

  /**
   * Whether all that reaches this sink has come out of an operator's side output for late records.
   */
  public boolean takesLateRecords(Output sink) {
    Set<Integer> reached = upstream(sink.node(), edge -> !isForLateRecords(edge));
    return sources().stream().noneMatch(source -> reached.contains(source.node()));
  }

  private boolean isForLateRecords(StreamEdge edge) {
    return Stream.of("lateDataOutputTag", "leftLateDataOutputTag", "rightLateDataOutputTag")
        .flatMap(tag -> Stream.of(tag, "operator." + tag))
        .flatMap(
            path ->
                PrivateFields.find(
                    graph.getStreamNode(edge.getSourceId()).getOperatorFactory(), path)
                    .stream())
        .anyMatch(tag -> tag.equals(edge.getOutputTag()));
  }

  /** The sources and assigners whose watermarks reach this step. */
  public List<Assigner<?>> timekeepersOf(int node) {
    Set<Integer> reached =
        upstream(node, edge -> assigners.stream().noneMatch(it -> it.node() == edge.getTargetId()));
    return assigners.stream().filter(each -> reached.contains(each.node())).toList();
  }

  /** The one source whose readers each feed one task of this step, if there is one. */
  public Optional<Assigner<?>> readerOf(int node) {
    Set<Integer> chain =
        upstream(
            node,
            edge ->
                edge.getPartitioner() instanceof ForwardPartitioner
                    && graph.getStreamNode(edge.getTargetId()).getInEdges().size() == 1);
    return sources().stream().filter(source -> chain.contains(source.node())).findFirst();
  }

  private Set<Integer> upstream(int node, Predicate<StreamEdge> followed) {
    var reached = new HashSet<>(List.of(node));
    var waiting = new ArrayDeque<>(reached);
    while (!waiting.isEmpty()) {
      for (StreamEdge edge : graph.getStreamNode(waiting.remove()).getInEdges()) {
        if (followed.test(edge) && reached.add(edge.getSourceId())) {
          waiting.add(edge.getSourceId());
        }
      }
    }
    return reached;
  }

  /**
   * An operator that the job holds ready-made.
   *
   * @param chain the names of the steps between it and its source, if it has one source and none of
   *     those sends elsewhere
   */
  public record Operator(
      int node,
      StreamOperator<?> instance,
      TypeSerializer<?> output,
      Optional<List<String>> chain) {}

  public List<Operator> operators() {
    return graph.getStreamNodes().stream()
        .filter(node -> node.getOperatorFactory() instanceof SimpleOperatorFactory)
        .map(
            node ->
                new Operator(
                    node.getId(),
                    ((SimpleOperatorFactory<?>) node.getOperatorFactory()).getOperator(),
                    node.getTypeSerializerOut(),
                    chainTo(node)))
        .toList();
  }

  private Optional<List<String>> chainTo(StreamNode last) {
    List<StreamNode> before =
        upstreamOf(last.getId()).stream()
            .filter(node -> node != last.getId())
            .map(graph::getStreamNode)
            .toList();
    return Optional.of(
            before.stream()
                .filter(node -> !node.getInEdges().isEmpty())
                .map(StreamNode::getOperatorName)
                .toList())
        .filter(
            names ->
                names.size() == before.size() - 1
                    && before.stream().allMatch(node -> node.getOutEdges().size() == 1));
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
      return InstantiationUtil.clone(original, ofBoth);
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(original.getClass() + " cannot be serialized.", e);
    }
  }
}
