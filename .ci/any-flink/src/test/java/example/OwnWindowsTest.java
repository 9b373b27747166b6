package example;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.slackwater.strategy.EventWindows;
import io.slackwater.strategy.FutureGuard;
import io.slackwater.strategy.LagObserver;
import io.slackwater.strategy.SelfTuningWatermarks;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowStagger;
import org.junit.jupiter.api.Test;

class OwnWindowsTest {
  private static final int EVENTS = 100_000;

  @Test
  void theTargetIsHeldAndTheMetricsAgreeWithFlinksOwn() throws Exception {
    assertEquals(System.getProperty("flink.version"), EnvironmentInformation.getVersion());
    EventWindows windows = EventWindows.tumbling(ofSeconds(10));
    WatermarkStrategy<Long> tuning = SelfTuningWatermarks.forTarget(windows, 0.99, ofMinutes(5));
    WatermarkStrategy<Long> observed =
        LagObserver.around(tickingAtEachEvent(tuning).withIdleness(ofMinutes(10)), windows);
    WatermarkStrategy<Long> strategy =
        FutureGuard.around(observed, ofMinutes(1))
            .withTimestampAssigner((number, unused) -> timeOf(number))
            .withWatermarkAlignment("all", ofMinutes(1000));

    var settings =
        Map.of(
            "metrics.reporter.kept.factory.class", KeptMetrics.class.getName(),
            "rest.bind-address", "127.0.0.1",
            "jobmanager.bind-host", "127.0.0.1",
            "taskmanager.bind-host", "127.0.0.1");
    var flink =
        StreamExecutionEnvironment.createLocalEnvironment(1, Configuration.fromMap(settings));
    flink
        .fromSource(new NumberSequenceSource(1, EVENTS), strategy, "numbers")
        .keyBy(number -> 0)
        .window(new TenSeconds())
        .reduce(Math::max);
    flink.execute();

    long late = KeptMetrics.sum("numLateRecordsDropped");
    assertTrue(late > EVENTS * 0.008 && late <= EVENTS * 0.01, late + " late");
    assertEquals(late, KeptMetrics.sum("slackwater.autoLag.misses"));
    assertEquals(late, KeptMetrics.sum("slackwater.observed.misses"));
    assertEquals(1, KeptMetrics.sum("slackwater.guard.futureEvents"));
    System.out.printf("Flink %s: %d late%n", EnvironmentInformation.getVersion(), late);
  }

  private static long timeOf(long number) {
    long delay = (long) (-2000 * Math.log(new SplittableRandom(number).nextDouble()));
    return number == 500 ? Long.MAX_VALUE / 2 : 1_000_000 + number * 20 - delay;
  }

  // Flink 1.18 takes only its own type of time, and Flink 2 only a Duration.
  private static final class TenSeconds extends TumblingEventTimeWindows {
    TenSeconds() {
      super(10_000, 0, WindowStagger.ALIGNED);
    }
  }

  /** So that the counts do not depend on the machine's speed. */
  private static WatermarkStrategy<Long> tickingAtEachEvent(WatermarkStrategy<Long> strategy) {
    return context -> {
      WatermarkGenerator<Long> generator = strategy.createWatermarkGenerator(context);
      return new WatermarkGenerator<>() {
        @Override
        public void onEvent(Long event, long millis, WatermarkOutput output) {
          generator.onEvent(event, millis, output);
          generator.onPeriodicEmit(output);
        }

        @Override
        public void onPeriodicEmit(WatermarkOutput output) {}
      };
    };
  }
}
