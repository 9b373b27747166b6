package io.slackwater.runner.seam;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.state.StateEntry;
import org.apache.flink.runtime.state.heap.StateTable;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactoryUtil;
import org.apache.flink.streaming.api.operators.async.AsyncWaitOperatorFactory;
import org.apache.flink.streaming.api.operators.source.WatermarkToDataOutput;
import org.apache.flink.streaming.runtime.operators.windowing.WindowOperator;
import org.apache.flink.streaming.runtime.partitioner.ForwardPartitioner;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.StatusWatermarkValve;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * A job's own operators, all on the thread that made this. On a cluster two inputs race; here each
 * record goes all the way before the next starts, so every run gives the same rows.
 */
public final class OperatorGraph implements AutoCloseable {
  private final CapturedJob job;
  private final Tasks tasks;
  private final ReplayTask host;
  private final Tracing tracing;

  private final EventTimers eventTimers = new EventTimers();
  private final Map<Integer, List<Edges>> edges = new HashMap<>();
  private final Map<Integer, Receiver> receivers = new HashMap<>();
  // A step's number is greater than that of each step before it.
  private final NavigableMap<Integer, List<StreamOperator<?>>> operators = new TreeMap<>();
  private long checkpoints;
  private @Nullable KeyWindow firing;

  /** Takes the place of a step. It hears of no watermark but the last. */
  public interface Receiver {
    void accept(int task, Object value, long timestampMillis);

    default void inputEnded(int task) {}
  }

  /** What one task of a source or an assigner sends on. */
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

  /**
   * Starts nothing yet.
   *
   * @param readers for each source's node, how many tasks read it
   * @param tracing if it is of the truth, Flink is kept from losing the rows in its {@link
   *     WindowBuffers}
   */
  public OperatorGraph(
      CapturedJob job, Map<Integer, Integer> readers, TapeTimers timers, Tracing tracing)
      throws Exception {
    this.job = job;
    this.tasks = new Tasks(job, readers);
    this.tracing = tracing;
    this.host =
        new ReplayTask(
            job,
            timers,
            job.graph.getStreamNodes().stream().mapToInt(node -> tasks.of(node.getId())).sum());
  }

  /** One for each task. */
  public List<Emitter> emittersOf(int node) {
    return edgesOf(node).stream().map(Emitter::new).toList();
  }

  public void replace(int node, Receiver receiver) {
    receivers.put(node, receiver);
  }

  /** Starts every step that is neither a source nor replaced, from the last to the first. */
  public void open() throws Exception {
    for (StreamNode node : job.graph.getStreamNodes()) {
      if (!node.getInEdges().isEmpty() && !receivers.containsKey(node.getId())) {
        operators.put(
            node.getId(),
            edgesOf(node.getId()).stream()
                .<StreamOperator<?>>map(out -> create(node, out))
                .toList());
      }
    }
    job.graph.getStreamNodes().stream()
        .sorted(Comparator.comparingInt(StreamNode::getId))
        .forEach(
            node ->
                node.getInEdges().stream()
                    .collect(
                        groupingBy(StreamEdge::getTypeNumber, TreeMap::new, Collectors.toList()))
                    .forEach((number, incoming) -> connect(node.getId(), number, incoming)));
    for (int node : operators.descendingKeySet()) {

      for (int task = 0; task < tasks.of(node); task++) {
        StreamOperator<?> operator = requireNonNull(operators.get(node)).get(task);
        Optional<OperatorWatch> watch = Optional.ofNullable(edgesOf(node).get(task).watch);
        operator.initializeState(host.state(eventTimers.of(node, watch)));
        operator.open();
        watch.ifPresent(
            it ->
                it.opened(
                    job.graph.getStreamNode(node).getOutEdges().stream()
                        .findFirst()
                        .map(edge -> edgesOf(edge.getTargetId()).get(0).watch)
                        .orElse(null)));
      }
    }
  }

  public EventTimers eventTimers() {
    return eventTimers;
  }

  /** The window whose result is now on its way downstream; the last, if it came through several. */
  public @Nullable KeyWindow firing() {
    return firing;
  }

  /** How many records this step has sent on so far. */
  public long sentBy(int node) {
    return edgesOf(node).stream().mapToLong(task -> task.sent).sum();
  }

  /**
   * The timers and the entries of keyed state that all steps hold. Each element of a list or map is
   * one.
   */
  public long stateSize() {
    long size = eventTimers.count();
    for (StreamOperator<?> operator : all()) {
      if (PrivateFields.find(operator, "stateHandler.keyedStateBackend.registeredKVStates")
              .orElse(null)
          instanceof Map<?, ?> tables) {
        for (Object table : tables.values()) {
          for (StateEntry<?, ?, ?> entry : (StateTable<?, ?, ?>) table) {
            size +=
                entry.getState() instanceof Map<?, ?> map
                    ? map.size()
                    : entry.getState() instanceof Collection<?> list ? list.size() : 1;
          }
        }
      }
    }
    return size;
  }

  /** Has each operator flush what it would for a checkpoint. */
  public void prepareCheckpoint() throws Exception {
    checkpoints++;
    for (StreamOperator<?> operator : all()) {
      operator.prepareSnapshotPreBarrier(checkpoints);
    }
  }

  /** Has each operator send on what it still buffers. */
  public void finish() throws Exception {
    for (StreamOperator<?> operator : all()) {
      if (operator instanceof BoundedOneInput bounded) {
        bounded.endInput();
      }
      operator.finish();
      host.requireNotFailed();
    }
  }

  @Override
  public void close() {
    all().forEach(operator -> IOUtils.closeQuietly(operator::close));
    IOUtils.closeQuietly(host::close);
  }

  private List<StreamOperator<?>> all() {
    return operators.values().stream().flatMap(List::stream).toList();
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // Only sources and sinks send operator events.
  private StreamOperator<Object> create(StreamNode node, Edges out) {
    var factory = (StreamOperatorFactory<Object>) job.copy(node.getOperatorFactory());
    host.usesRealTimers = node.getOperatorFactory() instanceof AsyncWaitOperatorFactory;
    StreamOperator<Object> operator =
        StreamOperatorFactoryUtil.<Object, StreamOperator<Object>>createOperator(
                factory, host, host.configOf(node), out, null)
            .f0;
    if (node.getStateKeySerializer() != null || tracing.rules.of(operator).isPresent()) {
      out.watch = tracing.watch(operator, job.nameOf(node.getId()), job);
    }
    if (operator instanceof WindowOperator<?, ?, ?, ?, ?>) {
      out.around =
          (record, sending) -> {
            KeyWindow upstream = firing;
            // All the firings of a global window, such as one that counts, have the same time.
            firing =
                record.getTimestamp() == Long.MAX_VALUE
                    ? null
                    : new KeyWindow(node.getId(), operator.getCurrentKey(), record.getTimestamp());
            sending.run();
            firing = upstream;
          };
    }
    return operator;
  }

  /** Wires one input of a step, in all its tasks. */
  private void connect(int node, int number, List<StreamEdge> incoming) {
    record Sender(StreamEdge edge, int task, List<Edges.Channel> channels) {}
    List<Sender> senders =
        incoming.stream()
            .flatMap(
                edge ->
                    IntStream.range(0, tasks.of(edge.getSourceId()))
                        .mapToObj(task -> new Sender(edge, task, new ArrayList<>())))
            .toList();
    for (int task : IntStream.range(0, tasks.of(node)).toArray()) {
      List<Sender> own =
          senders.stream().filter(it -> tasks.joins(it.edge(), it.task(), task)).toList();
      var valve = new StatusWatermarkValve(own.size());
      OperatorInput input = inputOf(node, task, number);
      for (int i = 0; i < own.size(); i++) {
        own.get(i).channels().add(new Edges.Channel(valve, i, input));
      }
    }
    for (Sender sender : senders) {
      StreamEdge edge = sender.edge();
      edgesOf(edge.getSourceId())
          .get(sender.task())
          .add(
              new Edges.Edge(
                  edge.getOutputTag(),
                  serializerOf(edge),
                  !(edge.getPartitioner() instanceof ForwardPartitioner),
                  onlyReads(node),
                  sender.channels(),
                  tasks.route(edge, sender.channels())));
    }
  }

  // By name, since a DataStream job has none of SQL's classes. A partial sum writes each row into
  // its own buffer.
  private boolean onlyReads(int node) {
    return operators.getOrDefault(node, List.of()).stream()
        .anyMatch(
            it ->
                it.getClass()
                    .getSimpleName()
                    .matches("StreamExecCalc\\$\\d+|LocalSlicingWindowAggOperator"));
  }

  private OperatorInput inputOf(int node, int task, int number) {
    Receiver receiver = receivers.get(node);
    if (receiver != null) {
      return new OperatorInput(
          record -> receiver.accept(task, record.getValue(), record.getTimestamp()),
          watermark -> {
            if (watermark.getTimestamp() == Long.MAX_VALUE) {
              receiver.inputEnded(task);
            }
          },
          status -> {});
    }
    StreamOperator<?> operator = requireNonNull(operators.get(node)).get(task);
    OperatorInput bare = OperatorInput.of(operator, number, host);
    OperatorWatch watch = edgesOf(node).get(task).watch;
    OperatorInput input =
        watch == null
            ? bare
            : new OperatorInput(
                record -> watch.receive(record, number, bare),
                watermark -> {
                  watch.passing(watermark);
                  bare.emitWatermark(watermark);
                },
                bare.idleness());
    return tracing.isTruth() ? WindowBuffers.alwaysChecked(operator, input) : input;
  }

  @SuppressWarnings("unchecked")
  private TypeSerializer<Object> serializerOf(StreamEdge edge) {
    OutputTag<?> tag = edge.getOutputTag();
    return (TypeSerializer<Object>)
        (tag == null
            ? job.graph.getStreamNode(edge.getSourceId()).getTypeSerializerOut().duplicate()
            : job.serializer(tag.getTypeInfo()));
  }

  private List<Edges> edgesOf(int node) {
    return edges.computeIfAbsent(
        node, first -> Stream.generate(() -> new Edges(tracing)).limit(tasks.of(node)).toList());
  }
}
