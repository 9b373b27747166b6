package io.slackwater.engine;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.eventtime.BoundedOutOfOrdernessWatermarks;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;

/** The job of Flink's own manual. It uses no class of Slackwater's. */
final class PlainJob {
  private PlainJob() {}

  /** How many events each window finally counts, by its start. An event is a key and a time. */
  static Map<Long, Long> counts(
      Configuration local,
      List<Tuple2<String, Long>> events,
      WindowAssigner<Object, TimeWindow> windows,
      Duration lag,
      Duration lateness)
      throws Exception {
    var flink = StreamExecutionEnvironment.createLocalEnvironment(1, local);
    List<Tuple3<String, Long, Long>> firings =
        flink
            .fromData(events)
            .assignTimestampsAndWatermarks(
                afterEachEvent(lag).withTimestampAssigner((event, none) -> event.f1))
            .keyBy(event -> event.f0, Types.STRING)
            .window(windows)
            .allowedLateness(lateness)
            .<Tuple3<String, Long, Long>>apply(
                (key, window, held, out) ->
                    out.collect(
                        Tuple3.of(
                            key,
                            window.getStart(),
                            StreamSupport.stream(held.spliterator(), false).count())),
                Types.TUPLE(Types.STRING, Types.LONG, Types.LONG))
            .executeAndCollect(100_000);
    var latest = new HashMap<Tuple2<String, Long>, Long>();
    firings.forEach(firing -> latest.put(Tuple2.of(firing.f0, firing.f1), firing.f2));
    var counts = new TreeMap<Long, Long>();
    latest.forEach((window, count) -> counts.merge(window.f1, count, Long::sum));
    return counts;
  }

  // Flink's timer would make the outcome depend on the machine's speed.
  private static WatermarkStrategy<Tuple2<String, Long>> afterEachEvent(Duration lag) {
    return context ->
        new BoundedOutOfOrdernessWatermarks<>(lag) {
          @Override
          public void onEvent(Tuple2<String, Long> event, long millis, WatermarkOutput output) {
            super.onEvent(event, millis, output);
            onPeriodicEmit(output);
          }
        };
  }
}
