package io.slackwater.live;

import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ids of one task's metrics, and what their values mean. Flink rewrites and cuts the names in
 * an id, so ids are picked from its own list and never built.
 */
final class MetricIds {
  /** The task, then the operator if it is not the task's own, then any groups and the name. */
  private static final Pattern WANTED =
      Pattern.compile(
          "(?s)(\\d{1,9})\\.(?:[^.]*\\.)?(?:current(?:In|Out)putWatermark|numRecords(?:In|Out)|numLateRecordsDropped"
              + "|pendingRecords|sourceIdleTime|isBackPressured|(?:busy|backPressured)TimeMsPerSecond"
              + "|split\\.[^.]*\\.watermark\\.currentWatermark|[^.]*\\.topic\\.[^.]*\\.partition\\.\\d{1,9}\\.currentOffsets?)");

  private static final Pattern OFFSET =
      Pattern.compile("\\.topic\\.([^.]*)\\.partition\\.(\\d+)\\.currentOffsets?$");

  private final int task;
  private final List<String> all;
  private final boolean isSource;
  private final List<String> records;
  private final List<String> outputs;

  private MetricIds(int task, List<String> all, String chain, boolean isSource, boolean feeds) {
    this.task = task;
    this.all = all;
    this.isSource = isSource;
    // A source's own count, since a chained operator may hold its records back or filter them.
    this.records =
        (isSource
                ? Stream.of(
                    inOrder("numRecordsOut", chain).stream().limit(1),
                    own("numRecordsIn"),
                    own("numRecordsOut"),
                    ending("numRecordsIn"))
                : Stream.of(own("numRecordsIn")))
            .flatMap(ids -> ids)
            .limit(1)
            .toList();
    // The chain's last operator has what it sends on, unless the chain forks after an assigner.
    List<String> chained = inOrder("currentOutputWatermark", chain);
    this.outputs =
        chained.stream()
            .filter(
                id ->
                    id.contains("Watermarks.")
                        || id.contains(".WatermarkAssigner")
                        || (feeds && id.equals(chained.get(chained.size() - 1))))
            .toList();
  }

  /** {@code chain} is the vertex's name, and {@code feeds} whether its watermark goes on. */
  static List<MetricIds> ofTasks(
      List<String> listed, String chain, boolean isSource, boolean feeds) {
    var byTask = new TreeMap<Integer, List<String>>();
    for (String id : listed) {
      Matcher parts = WANTED.matcher(id);
      if (parts.matches()) {
        byTask.computeIfAbsent(Integer.valueOf(parts.group(1)), none -> new ArrayList<>()).add(id);
      }
    }
    return byTask.entrySet().stream()
        .map(it -> new MetricIds(it.getKey(), it.getValue(), chain, isSource, isSource || feeds))
        .toList();
  }

  int index() {
    return task;
  }

  boolean lacksPartitions() {
    return all.stream().noneMatch(id -> OFFSET.matcher(id).find());
  }

  /** The few that are read of every task. */
  List<String> basic() {
    return Stream.of(inputs(), outputs.stream(), records.stream(), ending("numLateRecordsDropped"))
        .flatMap(ids -> ids)
        .toList();
  }

  /** Those that say why a source's task is behind. */
  List<String> ofReader() {
    return all.stream()
        .filter(id -> !id.matches("(?s).*\\.(?:current(?:In|Out)putWatermark|num\\w+)"))
        .toList();
  }

  long outputWatermark(Map<String, String> values) {
    return numbers(outputs.stream(), values)
        .filter(watermark -> watermark != Sample.NO_WATERMARK)
        .min(Long::compare)
        .orElse(Sample.NO_WATERMARK);
  }

  /** {@code topics} gives a topic's name for its spelling in an id. */
  Sample.Task task(Map<String, String> values, Function<String, String> topics) {
    return new Sample.Task(
        task,
        numbers(inputs(), values).findFirst().orElse(Sample.NO_WATERMARK),
        outputWatermark(values),
        numbers(records.stream(), values).findFirst().orElse(0L),
        sum("numLateRecordsDropped", values),
        isSource ? reader(values, topics) : null);
  }

  private Sample.Reader reader(Map<String, String> values, Function<String, String> topics) {
    var splits = new TreeMap<String, Long>();
    ending("watermark.currentWatermark")
        .forEach(id -> number(id, values).ifPresent(it -> splits.put(id.split("\\.", -1)[3], it)));
    var partitions = new ArrayList<Sample.Partition>();
    int assigned = 0;
    for (String id : all) {
      Matcher parts = OFFSET.matcher(id);
      if (parts.find()) {
        assigned++;
        number(id, values)
            .ifPresent(
                offset ->
                    partitions.add(
                        new Sample.Partition(
                            topics.apply(parts.group(1)),
                            Integer.parseInt(parts.group(2)),
                            offset,
                            splits.get(parts.group(1) + "-" + parts.group(2)))));
      }
    }
    boolean strained =
        own("isBackPressured").anyMatch(id -> "true".equals(values.get(id)))
            || numbers(own("backPressuredTimeMsPerSecond"), values).anyMatch(ms -> ms >= 500)
            || numbers(own("busyTimeMsPerSecond"), values).anyMatch(ms -> ms >= 900);
    return new Sample.Reader(
        assigned,
        partitions,
        sum("pendingRecords", values),
        strained,
        sum("sourceIdleTime", values));
  }

  private Stream<String> inputs() {
    return isSource
        ? Stream.empty()
        : Stream.concat(own("currentInputWatermark"), ending("currentInputWatermark")).limit(1);
  }

  private Stream<String> own(String metric) {
    return all.stream().filter((task + "." + metric)::equals);
  }

  private Stream<String> ending(String metric) {
    String end = "." + metric;
    return all.stream().filter(id -> id.endsWith(end));
  }

  /** The metric of each operator that has it, as they stand in the chain. */
  private List<String> inOrder(String metric, String chain) {
    String spelled = "_->_" + chain.replaceAll("[ .:,]", "_");
    return ending(metric)
        .filter(id -> !id.equals(task + "." + metric))
        .sorted(comparingInt(id -> position(id.split("\\.", -1)[1], spelled)))
        .toList();
  }

  /** A source comes first whatever the chain is called, and a name in a fork follows no arrow. */
  private static int position(String operator, String chain) {
    int afterArrow = chain.lastIndexOf("_->_" + operator);
    return operator.startsWith("Source__")
        ? -2
        : afterArrow < 0 ? chain.lastIndexOf(operator) : afterArrow;
  }

  private @Nullable Long sum(String metric, Map<String, String> values) {
    return numbers(ending(metric), values).reduce(Long::sum).orElse(null);
  }

  private static Stream<Long> numbers(Stream<String> ids, Map<String, String> values) {
    return ids.flatMap(id -> number(id, values).stream());
  }

  private static Optional<Long> number(String id, Map<String, String> values) {
    // A double is exact for any time or count, and for both ends of a long.
    return Optional.ofNullable(values.get(id))
        .filter(text -> text.matches("-?\\d+(?:\\.\\d+)?(?:E\\d+)?"))
        .map(text -> (long) Double.parseDouble(text));
  }
}
