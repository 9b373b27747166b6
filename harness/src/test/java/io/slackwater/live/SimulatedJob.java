package io.slackwater.live;

import static io.slackwater.live.Sample.NO_WATERMARK;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/** Kafka sources that feed one operator, as Flink would show them at any second of a watch. */
public final class SimulatedJob {
  public static final Instant START = Instant.parse("2026-06-01T12:00:00Z");
  public static final Feed BUSY = every(1);
  public static final Feed EMPTY = new Feed(second -> -1, second -> NO_WATERMARK, true);

  /** A partition's offset and watermark, for a second of the watch. */
  public record Feed(LongUnaryOperator offset, LongUnaryOperator watermark, boolean isSilent) {}

  private record Source(String topic, int tasks, List<Feed> feeds) {}

  public String name = "revenue";
  public String operator = "Window(TumblingEventTimeWindows(60000), EventTimeTrigger, Sum)";
  public String sourcePlan = "";
  public Duration uptime = Duration.ofHours(3);
  public boolean idles;
  public boolean makesWatermarks = true;
  public boolean showsSplits = true;
  public boolean strained;
  public long pending;
  public LongUnaryOperator dropped = second -> 0;
  public LongUnaryOperator restarts = second -> 0;
  public String state = "RUNNING";
  public List<Sample.Failure> failures = List.of();

  private final List<Source> sources = new ArrayList<>();

  /** A record every so many seconds, with a lag of 5 s. */
  public static Feed every(int seconds) {
    LongUnaryOperator sent = second -> Math.floorDiv(second, seconds);
    return new Feed(
        second -> 20_000 + sent.applyAsLong(second),
        second -> millis(sent.applyAsLong(second) * seconds - 5),
        false);
  }

  public static Feed silentFor(long seconds) {
    return new Feed(second -> 700, second -> millis(-seconds), true);
  }

  /** Records come, and the watermark stays this far from the start. */
  public static Feed stuckAt(long seconds) {
    return new Feed(BUSY.offset, second -> millis(seconds), false);
  }

  public static Feed shifted(Feed feed, Duration by) {
    return new Feed(
        feed.offset, second -> feed.watermark.applyAsLong(second) + by.toMillis(), feed.isSilent);
  }

  public SimulatedJob reading(String topic, int tasks, Feed... partitions) {
    sources.add(new Source(topic, tasks, List.of(partitions)));
    return this;
  }

  public Sample at(long second) {
    var vertices = new ArrayList<Sample.Vertex>();
    var inputs = new ArrayList<Sample.Input>();
    var watermarks = new ArrayList<Long>();
    for (Source source : sources) {
      var tasks = new ArrayList<Sample.Task>();
      for (int index = 0; index < source.tasks(); index++) {
        var partitions = new ArrayList<Sample.Partition>();
        var active = new ArrayList<Long>();
        long highest = NO_WATERMARK;
        for (int number = index; number < source.feeds().size(); number += source.tasks()) {
          Feed feed = source.feeds().get(number);
          long own = makesWatermarks ? feed.watermark.applyAsLong(second) : NO_WATERMARK;
          partitions.add(
              new Sample.Partition(
                  source.topic(),
                  number,
                  feed.offset.applyAsLong(second),
                  showsSplits ? own : null));
          highest = Math.max(highest, own);
          if (!(idles && feed.isSilent)) {
            active.add(own);
          }
        }
        long watermark = active.stream().min(Long::compare).orElse(highest);
        if (!(idles && active.isEmpty())) {
          watermarks.add(watermark);
        }
        tasks.add(
            new Sample.Task(
                index,
                NO_WATERMARK,
                watermark,
                partitions.stream().mapToLong(it -> it.offset() + 1).sum(),
                null,
                new Sample.Reader(
                    partitions.size(),
                    partitions,
                    partitions.isEmpty() ? null : pending,
                    strained,
                    null)));
      }
      String id = "source" + vertices.size();
      vertices.add(vertex(id, "Source: " + source.topic(), sourcePlan, List.of(), tasks, second));
      inputs.add(new Sample.Input(id, "HASH"));
    }
    long lowest = watermarks.stream().min(Long::compare).orElse(NO_WATERMARK);
    long records =
        vertices.stream().flatMap(it -> it.tasks().stream()).mapToLong(Sample.Task::records).sum();
    boolean counts = operator.contains("Window");
    List<Sample.Task> tasks =
        IntStream.range(0, sources.get(0).tasks())
            .mapToObj(
                index ->
                    new Sample.Task(
                        index,
                        lowest,
                        lowest,
                        index == 0 ? records : 0,
                        counts ? Long.valueOf(index == 0 ? dropped.applyAsLong(second) : 0) : null,
                        null))
            .toList();
    vertices.add(vertex("totals", "Totals", operator, inputs, tasks, second));
    return new Sample(
        "%032x".formatted(name.hashCode()),
        name,
        state,
        START.plusSeconds(second),
        vertices,
        restarts.applyAsLong(second),
        failures);
  }

  private Sample.Vertex vertex(
      String id,
      String title,
      String plan,
      List<Sample.Input> inputs,
      List<Sample.Task> tasks,
      long second) {
    return new Sample.Vertex(
        id,
        title,
        plan,
        tasks.size(),
        Sample.Status.RUNNING,
        uptime.plusSeconds(second),
        inputs,
        tasks);
  }

  private static long millis(long second) {
    return START.plusSeconds(second).toEpochMilli();
  }
}
