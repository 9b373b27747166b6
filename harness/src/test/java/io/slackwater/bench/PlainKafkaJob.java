package io.slackwater.bench;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** What a team would write by hand: Jackson databind, POJOs and one aggregate, Kafka to Kafka. */
public final class PlainKafkaJob {
  private static final ObjectMapper JSON = new ObjectMapper();

  private PlainKafkaJob() {}

  public static final class Order {
    public String id;
    public String key;
    public String source;

    @JsonProperty("event_time")
    public long eventTime;

    @JsonProperty("arrival_time")
    public long arrivalTime;

    public double value;
  }

  public static final class Total {
    public String key;
    public long start;
    public long count;
    public double sum;
  }

  static void addTo(
      StreamExecutionEnvironment flink, String broker, String topic, String resultsTopic) {
    KafkaSource<Order> source =
        KafkaSource.<Order>builder()
            .setBootstrapServers(broker)
            .setProperty("isolation.level", "read_committed")
            .setTopics(topic)
            .setBounded(OffsetsInitializer.latest())
            .setValueOnlyDeserializer(new FromJson())
            .build();
    KafkaSink<Total> sink =
        KafkaSink.<Total>builder()
            .setBootstrapServers(broker)
            .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
            .setTransactionalIdPrefix(resultsTopic)
            .setProperty("transaction.timeout.ms", "900000")
            .setRecordSerializer(
                KafkaRecordSerializationSchema.builder()
                    .setTopic(resultsTopic)
                    .setValueSerializationSchema(new ToJson())
                    .build())
            .build();
    flink
        .fromSource(
            source,
            WatermarkStrategy.<Order>forBoundedOutOfOrderness(Duration.ofSeconds(5))
                .withTimestampAssigner((order, unused) -> order.eventTime),
            "orders")
        .keyBy(order -> order.key)
        .window(TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
        .aggregate(new Sum(), new Label())
        .sinkTo(sink);
  }

  private static final class FromJson extends AbstractDeserializationSchema<Order> {
    private static final long serialVersionUID = 1L;

    @Override
    public Order deserialize(byte[] message) throws IOException {
      return JSON.readValue(message, Order.class);
    }
  }

  private static final class ToJson implements SerializationSchema<Total> {
    private static final long serialVersionUID = 1L;

    @Override
    public byte[] serialize(Total total) {
      try {
        return JSON.writeValueAsBytes(total);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static final class Sum implements AggregateFunction<Order, Total, Total> {
    private static final long serialVersionUID = 1L;

    @Override
    public Total createAccumulator() {
      return new Total();
    }

    @Override
    public Total add(Order order, Total total) {
      total.count++;
      total.sum += order.value;
      return total;
    }

    @Override
    public Total getResult(Total total) {
      return total;
    }

    @Override
    public Total merge(Total one, Total other) {
      one.count += other.count;
      one.sum += other.sum;
      return one;
    }
  }

  private static final class Label extends ProcessWindowFunction<Total, Total, String, TimeWindow> {
    private static final long serialVersionUID = 1L;

    @Override
    public void process(String key, Context context, Iterable<Total> totals, Collector<Total> out) {
      Total total = totals.iterator().next();
      total.key = key;
      total.start = context.window().getStart();
      out.collect(total);
    }
  }
}
