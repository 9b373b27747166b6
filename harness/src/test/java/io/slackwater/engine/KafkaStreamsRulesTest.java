package io.slackwater.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.analysis.Repartitioning;
import io.slackwater.engine.sweep.SweepEngine;
import io.slackwater.event.Event;
import io.slackwater.event.Filtered;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Experiments;
import io.slackwater.replay.ListTape;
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
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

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

    var counted = new HashMap<Instant, Long>();
    // Each partition is a task of its own, and the driver runs one task.
    for (List<Event> partition :
        events.stream().collect(Collectors.groupingBy(Event::partition)).values()) {
      countUpdates(
          partition, TimeWindows.ofSizeAndGrace(size, grace).advanceBy(slide), false, counted);
    }
    assertThat(accepted(new ListTape(events), experiment)).isEqualTo(counted);
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void aRepartitionMixesTimesAndAFilterBeforeTheWindowsMovesNone(long seed) {
    Duration size = Duration.ofMillis(8);
    Duration grace = Duration.ofMillis(seed);
    ListTape tape = new Cases(seed).tape(1_000);
    Experiment experiment =
        Experiments.of(Tumbling.of(size), List.of(Policy.ofLag(grace)))
            .withRules(Rules.KAFKA_STREAMS);
    TimeWindows windows = TimeWindows.ofSizeAndGrace(size, grace);

    var mixed = new HashMap<Instant, Long>();
    countUpdates(tape.events(), windows, true, mixed);
    var filtered = new HashMap<Instant, Long>();
    for (List<Event> partition :
        Cases.filtered(tape).events().stream()
            .collect(Collectors.groupingBy(Event::partition))
            .values()) {
      countUpdates(partition, windows, false, filtered);
    }

    assertThat(accepted(tape, Repartitioning.mixed(experiment))).isEqualTo(mixed);
    assertThat(accepted(Cases.filtered(tape), experiment)).isEqualTo(filtered);
  }

  private static Map<Instant, Long> accepted(ListTape tape, Experiment experiment) {
    return Run.compare(new SweepEngine(), tape, experiment).get(0).windows().stream()
        .filter(window -> window.accepted() > 0)
        .collect(Collectors.toMap(WindowOutcome::start, WindowOutcome::accepted));
  }

  /** With no cache, a window sends one update for each record that it takes. */
  private void countUpdates(
      List<Event> events, TimeWindows windows, boolean repartitions, Map<Instant, Long> counted) {
    var builder = new StreamsBuilder();
    var store =
        Stores.inMemoryWindowStore(
            "counts", Duration.ofDays(1), Duration.ofMillis(windows.size()), false);
    var kept =
        builder.stream("events", Consumed.with(Serdes.String(), Serdes.String()))
            .filter((key, id) -> !id.isEmpty());
    (repartitions ? kept.repartition(Repartitioned.with(Serdes.String(), Serdes.String())) : kept)
        .groupByKey()
        .windowedBy(windows)
        .count(Materialized.<String, Long>as(store).withCachingDisabled())
        .toStream()
        .foreach((window, count) -> counted.merge(window.window().startTime(), 1L, Long::sum));
    var properties = new Properties();
    properties.setProperty(StreamsConfig.STATE_DIR_CONFIG, state.toString());
    try (var driver = new TopologyTestDriver(builder.build(), properties)) {
      var topic = driver.createInputTopic("events", new StringSerializer(), new StringSerializer());
      events.forEach(
          event ->
              topic.pipeInput(
                  event.key(), Filtered.is(event) ? "" : event.id(), event.eventTimeMillis()));
    }
  }
}
