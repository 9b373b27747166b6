package io.slackwater.engine.job.seam;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactoryUtil;
import org.apache.flink.streaming.api.operators.async.AsyncWaitOperatorFactory;
import org.apache.flink.streaming.api.operators.source.WatermarkToDataOutput;
import org.apache.flink.streaming.runtime.partitioner.ForwardPartitioner;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.StatusWatermarkValve;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.OutputTag;

/**
 * A job's own operators, one task each, all on the thread that made this. On a cluster two inputs
 * race; here each record goes all the way before the next starts, so every run gives the same rows.
 */
public final class OperatorGraph implements AutoCloseable {
  private final CapturedJob job;
  private final ReplayTask task;
  private final EventTimers eventTimers = new EventTimers();
  private final Map<Integer, Edges> edges = new HashMap<>();
  private final Map<Integer, ObjLongConsumer<Object>> receivers = new HashMap<>();

  // A step's number is greater than that of each step before it.
  private final NavigableMap<Integer, StreamOperator<?>> operators = new TreeMap<>();

  /** What a source or an assigner sends on. */
  public static final class Emitter {
    private final Edges edges;
    private final WatermarkOutput watermarks;

    private Emitter(Edges edges) {
      this.edges = edges;
      this.watermarks =
          new WatermarkToDataOutput(
              new OperatorInput(edges::collect, edges::emitWatermark, edges::emitWatermarkStatus));
    }

    public void record(Object value, long timestampMillis) {
      edges.collect(new StreamRecord<>(value, timestampMillis));
    }

    public WatermarkOutput watermarks() {
      return watermarks;
    }
  }

  public OperatorGraph(CapturedJob job, TapeTimers timers) throws Exception {
    this.job = job;
    this.task = new ReplayTask(job, timers);
  }

  public Emitter emitterOf(int node) {
    return new Emitter(edgesOf(node));
  }

  /** Takes the place of a step. It gets each record and its timestamp, and no watermarks. */
  public void replace(int node, ObjLongConsumer<Object> receiver) {
    receivers.put(node, receiver);
  }

  /** Starts every step that is neither a source nor replaced, from the last to the first. */
  public void open() throws Exception {
    for (StreamNode node : job.graph.getStreamNodes()) {
      if (!node.getInEdges().isEmpty() && !receivers.containsKey(node.getId())) {
        operators.put(node.getId(), create(node));
      }
    }
    job.graph.getStreamNodes().stream()
        .sorted(Comparator.comparingInt(StreamNode::getId))
        .forEach(this::connect);
    for (StreamOperator<?> operator : operators.descendingMap().values()) {
      operator.initializeState(task.state(eventTimers));
      operator.open();
    }
  }

  /** The time of the event-time timer that is firing; {@link Instants#NONE} if none is. */
  public long firingMillis() {
    return eventTimers.firingMillis;
  }

  /** Has each operator send on what it still buffers. */
  public void finish() throws Exception {
    for (StreamOperator<?> operator : operators.values()) {
      if (operator instanceof BoundedOneInput bounded) {
        bounded.endInput();
      }
      operator.finish();
      task.requireNotFailed();
    }
  }

  @Override
  public void close() {
    operators.values().forEach(operator -> IOUtils.closeQuietly(operator::close));
    IOUtils.closeQuietly(task::close);
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // Only sources and sinks send operator events.
  private StreamOperator<Object> create(StreamNode node) {
    var factory = (StreamOperatorFactory<Object>) job.copy(node.getOperatorFactory());
    task.usesRealTimers = node.getOperatorFactory() instanceof AsyncWaitOperatorFactory;
    return StreamOperatorFactoryUtil.<Object, StreamOperator<Object>>createOperator(
            factory, task, task.configOf(node), edgesOf(node.getId()), null)
        .f0;
  }

  private void connect(StreamNode node) {
    node.getInEdges().stream()
        .collect(groupingBy(StreamEdge::getTypeNumber, TreeMap::new, Collectors.toList()))
        .forEach(
            (number, channels) -> {
              OperatorInput input = inputOf(node, number);
              var valve = new StatusWatermarkValve(channels.size());
              for (int i = 0; i < channels.size(); i++) {
                StreamEdge edge = channels.get(i);
                boolean shuffles = !(edge.getPartitioner() instanceof ForwardPartitioner);
                edgesOf(edge.getSourceId())
                    .add(
                        new Edges.Edge(
                            edge.getOutputTag(), serializerOf(edge), shuffles, valve, i, input));
              }
            });
  }

  private OperatorInput inputOf(StreamNode node, int number) {
    ObjLongConsumer<Object> receiver = receivers.get(node.getId());
    return receiver == null
        ? OperatorInput.of(requireNonNull(operators.get(node.getId())), number, task)
        : new OperatorInput(
            record -> receiver.accept(record.getValue(), record.getTimestamp()),
            watermark -> {},
            status -> {});
  }

  @SuppressWarnings("unchecked")
  private TypeSerializer<Object> serializerOf(StreamEdge edge) {
    OutputTag<?> tag = edge.getOutputTag();
    return (TypeSerializer<Object>)
        (tag == null
            ? job.graph.getStreamNode(edge.getSourceId()).getTypeSerializerOut().duplicate()
            : job.serializer(tag.getTypeInfo()));
  }

  private Edges edgesOf(int node) {
    return edges.computeIfAbsent(node, first -> new Edges());
  }
}
