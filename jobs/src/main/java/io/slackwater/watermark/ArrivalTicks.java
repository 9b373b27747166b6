package io.slackwater.watermark;

import io.slackwater.event.Timed;
import io.slackwater.policy.Policy;
import io.slackwater.time.Instants;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkOutputMultiplexer;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.clock.RelativeClock;

/**
 * Runs Flink's generators, one for each partition, as a source would, but with a watermark timer
 * that follows the arrival times of one ordered stream in place of the wall clock.
 */
public final class ArrivalTicks<T extends Timed> {
  private final Policy policy;
  private final WatermarkStrategy<T> strategy;
  private final MetricGroup metrics;
  private final WatermarkOutputMultiplexer multiplexer;
  private final Map<String, Channel<T>> channels = new HashMap<>();
  private final long intervalMillis;
  private long firstMillis = Instants.NONE;
  private long nowMillis;

  public ArrivalTicks(
      Policy policy, List<String> partitions, MetricGroup metrics, WatermarkOutput output) {
    this.policy = policy;
    this.strategy = Watermarks.of(policy);
    this.metrics = metrics;
    this.multiplexer = new WatermarkOutputMultiplexer(output);
    this.intervalMillis = policy.partitioning().interval().toMillis();
    if (!policy.clock().leadsItsEvent()) {
      policy.partitioning().channels(partitions).forEach(this::channel);
    }
  }

  /** Call before passing the event on. */
  public void before(T event) {
    if (event.arrivalTimeMillis() != Instants.NONE) {
      advanceTo(event.arrivalTimeMillis());
    }
    if (policy.clock().leadsItsEvent()) {
      channel("").show(event);
      tick();
    }
  }

  /** Call after passing the event on. */
  public void after(T event, String partition) {
    if (!policy.clock().leadsItsEvent()) {
      channel(policy.partitioning().channelOf(partition)).show(event);
      if (event.arrivalTimeMillis() == Instants.NONE) {
        tick();
      }
    }
  }

  private void advanceTo(long arrivalMillis) {
    if (firstMillis == Instants.NONE) {
      firstMillis = arrivalMillis;
      nowMillis = arrivalMillis;
    }
    long first = Math.floorDiv(nowMillis, intervalMillis) + 1;
    long last = Math.floorDiv(arrivalMillis, intervalMillis);
    // The idleness timer needs a tick to notice an event and another to start. Until the last, the
    // rest change nothing that it would not.
    for (long number = first;
        number <= last;
        number = number > first ? Math.max(last, number + 1) : number + 1) {
      nowMillis = number * intervalMillis;
      tick();
    }
    nowMillis = Math.max(nowMillis, arrivalMillis);
  }

  private void tick() {
    for (Channel<T> channel : channels.values()) {
      channel.generator().onPeriodicEmit(channel.output());
    }
    multiplexer.onPeriodicEmit();
  }

  private Channel<T> channel(String name) {
    Channel<T> channel = channels.get(name);
    if (channel == null) {
      multiplexer.registerNewOutput(name);
      channel =
          new Channel<>(
              strategy.createWatermarkGenerator(new ArrivalClock()),
              multiplexer.getDeferredOutput(name));
      channels.put(name, channel);
    }
    return channel;
  }

  private record Channel<T extends Timed>(WatermarkGenerator<T> generator, WatermarkOutput output) {
    void show(T event) {
      generator.onEvent(event, event.eventTimeMillis(), output);
    }
  }

  private final class ArrivalClock implements WatermarkGeneratorSupplier.Context, RelativeClock {
    // From 1, since the idleness timer reads 0 as "not started".
    @Override
    public long relativeTimeMillis() {
      return firstMillis == Instants.NONE ? 1 : nowMillis - firstMillis + 1;
    }

    @Override
    public long relativeTimeNanos() {
      return relativeTimeMillis() * 1_000_000;
    }

    @Override
    public RelativeClock getInputActivityClock() {
      return this;
    }

    @Override
    public MetricGroup getMetricGroup() {
      return metrics;
    }
  }
}
