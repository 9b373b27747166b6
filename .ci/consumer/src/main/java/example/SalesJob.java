package example;

import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

/** Counts the sales of each minute. It knows nothing of Slackwater. */
public final class SalesJob {
  public static void main(String[] args) throws Exception {
    var environment = StreamExecutionEnvironment.getExecutionEnvironment();
    environment
        .fromSource(
            KafkaSource.<String>builder()
                .setBootstrapServers("kafka.invalid:9092")
                .setTopics("sales")
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .build(),
            WatermarkStrategy.<String>forBoundedOutOfOrderness(Duration.ofSeconds(5))
                .withTimestampAssigner(
                    (sale, unused) -> Long.parseLong(sale.replaceAll(".*\"event_time\":\"?(\\d+).*", "$1"))),
            "sales")
        .map(sale -> 1L)
        .windowAll(TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
        .reduce(Long::sum)
        .print();
    environment.execute();
  }
}
