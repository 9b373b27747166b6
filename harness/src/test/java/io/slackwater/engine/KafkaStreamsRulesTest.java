package io.slackwater.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.engine.sweep.SweepEngine;
import io.slackwater.event.Event;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Experiments;
import io.slackwater.replay.ListTape;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.Rules;
import io.slackwater.replay.WindowOutcome;
import io.slackwater.window.Sliding;
import io.slackwater.window.Tumbling;
import io.slackwater.window.WindowKind;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the sweep's Kafka Streams rules to a real topology. */
class KafkaStreamsRulesTest {
  @TempDir Path state;

  static LongStream seeds() {
    return LongStream.range(0, 25);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void eachWindowCountsWhatKafkaStreamsCounts(long seed) {
    var random = new Random(seed * 7919);
    Duration size = Duration.ofMillis(1 + random.nextInt(16));
    Duration slide = seed % 2 == 0 ? size : Duration.ofMillis(1 + random.nextLong(size.toMillis()));
    Duration grace = Duration.ofMillis(random.nextInt(8));
    // From time 0, where Kafka Streams has no windows that start earlier.
    List<Event> events =
        new Cases(seed)
            .tape(0).events().stream().filter(event -> event.eventTimeMillis() >= 0).toList();
    WindowKind windows =
        seed % 2 == 0 ? Tumbling.of(size) : new Sliding(size, slide, Duration.ZERO);
    Experiment experiment =
        Experiments.of(windows, List.of(Policy.ofLag(grace))).withRules(Rules.KAFKA_STREAMS);

    Outcome outcome = Run.compare(new SweepEngine(), new ListTape(events), experiment).get(0);

    var counted = new HashMap<Instant, Long>();
    // Each partition is a task of its own, and the driver runs one task.
    for (List<Event> partition :
        events.stream().collect(Collectors.groupingBy(Event::partition)).values()) {
      countUpdates(partition, TimeWindows.ofSizeAndGrace(size, grace).advanceBy(slide), counted);
    }
    assertThat(
            outcome.windows().stream()
                .filter(window -> window.accepted() > 0)
                .collect(Collectors.toMap(WindowOutcome::start, WindowOutcome::accepted)))
        .isEqualTo(counted);
  }

  /** With no cache, a window sends one update for each record that it takes. */
  private void countUpdates(List<Event> events, TimeWindows windows, Map<Instant, Long> counted) {
    var builder = new StreamsBuilder();
    var store =
        Stores.inMemoryWindowStore(
            "counts", Duration.ofDays(1), Duration.ofMillis(windows.size()), false);
    builder.stream("events", Consumed.with(Serdes.String(), Serdes.String()))
        .groupByKey()
        .windowedBy(windows)
        .count(Materialized.<String, Long>as(store).withCachingDisabled())
        .toStream()
        .foreach((window, count) -> counted.merge(window.window().startTime(), 1L, Long::sum));
    var properties = new Properties();
    properties.setProperty(StreamsConfig.STATE_DIR_CONFIG, state.toString());
    try (var driver = new TopologyTestDriver(builder.build(), properties)) {
      var topic = driver.createInputTopic("events", new StringSerializer(), new StringSerializer());
      events.forEach(event -> topic.pipeInput(event.key(), event.id(), event.eventTimeMillis()));
    }
  }
}
