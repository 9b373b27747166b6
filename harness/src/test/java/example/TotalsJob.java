package example;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.reader.TextLineInputFormat;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

/** A team's job that counts and sums a file by key and minute. It uses no class of Slackwater's. */
public final class TotalsJob {
  private static final ObjectMapper JSON = new ObjectMapper();

  private TotalsJob() {}

  /** An event, or the total of several. */
  public record Total(String key, long millis, long count, long cents) {}

  /** Takes the file of JSON Lines. */
  public static void main(String[] args) throws Exception {
    var flink = StreamExecutionEnvironment.getExecutionEnvironment(loopback());
    flink.setParallelism(2);
    flink
        .fromSource(
            FileSource.forRecordStreamFormat(new TextLineInputFormat(), new Path(args[0])).build(),
            WatermarkStrategy.noWatermarks(),
            "events")
        .map(TotalsJob::parse)
        .assignTimestampsAndWatermarks(
            WatermarkStrategy.<Total>forBoundedOutOfOrderness(Duration.ofSeconds(5))
                .withTimestampAssigner((event, unused) -> event.millis()))
        .keyBy(Total::key)
        .window(TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
        .reduce(
            (one, other) ->
                new Total(
                    one.key(),
                    Math.min(one.millis(), other.millis()),
                    one.count() + other.count(),
                    one.cents() + other.cents()))
        .sinkTo(new DiscardingSink<>());
    flink.execute();
  }

  /** Keeps an embedded Flink's servers off the network. */
  public static Configuration loopback() {
    var settings = new Configuration();
    for (String key :
        List.of(
            "rest.bind-address",
            "rest.address",
            "jobmanager.bind-host",
            "taskmanager.bind-host",
            "taskmanager.host")) {
      settings.setString(key, "127.0.0.1");
    }
    return settings;
  }

  private static Total parse(String line) throws IOException {
    JsonNode event = JSON.readTree(line);
    return new Total(
        event.get("key").asText(),
        event.get("event_time").asLong(),
        1,
        Math.round(100 * event.get("value").asDouble()));
  }
}
