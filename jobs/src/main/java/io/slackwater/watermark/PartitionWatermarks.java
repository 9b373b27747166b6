package io.slackwater.watermark;

import io.slackwater.event.Timed;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.seam.Multiplexer;
import io.slackwater.time.Instants;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.clock.RelativeClock;

/**
 * Flink's generators, idleness timers and multiplexer, wired as in its Kafka source, on a clock
 * that the caller moves.
 */
final class PartitionWatermarks {
  private record Channel(WatermarkGenerator<Timed> generator, WatermarkOutput output) {
    void emit() {
      generator.onPeriodicEmit(output);
    }
  }

  private final Partitioning partitioning;
  private final WatermarkStrategy<Timed> strategy;
  private final MetricGroup metrics;
  private final Multiplexer multiplexer = new Multiplexer();
  private final Map<String, Channel> channels = new HashMap<>();
  private final long longestStepMillis;

  private long nowMillis = Instants.NONE;
  // Not 0, which Flink's idleness timer reads as "not started".
  private long relativeNanos = 1;

  PartitionWatermarks(Policy policy, List<String> partitions, MetricGroup metrics) {
    this.partitioning = policy.partitioning();
    Duration idleTimeout = partitioning.idleTimeout();
    this.longestStepMillis = idleTimeout == null ? 0 : idleTimeout.toMillis() + 1;
    this.strategy = Watermarks.of(policy);
    this.metrics = metrics;
    partitioning.channels(partitions).forEach(this::open);
  }

  private void setClock(long millis) {
    if (nowMillis != Instants.NONE) {
      // Any step past the timeout has the same effect, and centuries would overflow nanoseconds.
      relativeNanos +=
          TimeUnit.MILLISECONDS.toNanos(Math.min(millis - nowMillis, longestStepMillis));
    }
    nowMillis = millis;
  }

  /** Shows an event to its partition's generator. The watermark moves at the next tick. */
  void show(Timed event, String partition) {
    show(event, channelOf(partition));
  }

  /** Shows an event, and returns the watermark that follows at once. */
  long showAndEmit(Timed event, String partition) {
    Channel channel = channelOf(partition);
    show(event, channel);
    channel.emit();
    if (longestStepMillis > 0) {
      // The first check only notices the event; this one starts the idleness timer from now.
      channel.emit();
    }
    return multiplexer.combine();
  }

  /** As in ProgressiveTimestampsAndWatermarks.SplitLocalOutputs.emitPeriodicWatermark. */
  long tickAt(long millis) {
    setClock(millis);
    channels.values().forEach(Channel::emit);
    return multiplexer.combine();
  }

  private static void show(Timed event, Channel channel) {
    channel.generator().onEvent(event, event.eventTimeMillis(), channel.output());
  }

  // One that was not listed joins when it first speaks, as a newly discovered Kafka partition does.
  private Channel channelOf(String partition) {
    String name = partitioning.channelOf(partition);
    Channel channel = channels.get(name);
    return channel == null ? open(name) : channel;
  }

  private Channel open(String name) {
    var channel =
        new Channel(strategy.createWatermarkGenerator(new OnTapeTime()), multiplexer.add(name));
    channels.put(name, channel);
    return channel;
  }

  private final class OnTapeTime implements WatermarkGeneratorSupplier.Context, RelativeClock {
    @Override
    public MetricGroup getMetricGroup() {
      return metrics;
    }

    @Override
    public RelativeClock getInputActivityClock() {
      return this;
    }

    @Override
    public long relativeTimeMillis() {
      return TimeUnit.NANOSECONDS.toMillis(relativeNanos);
    }

    @Override
    public long relativeTimeNanos() {
      return relativeNanos;
    }
  }
}
