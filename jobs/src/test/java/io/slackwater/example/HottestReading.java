package io.slackwater.example;

import io.slackwater.job.Pipeline;
import io.slackwater.ledger.Published;
import io.slackwater.policy.OnLate;
import io.slackwater.policy.Policy;
import io.slackwater.window.Measure;
import io.slackwater.window.Tumbling;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;

/** The example in docs/library.md: Slackwater's pipeline over another event and aggregate. */
public final class HottestReading {
  private HottestReading() {}

  public record Reading(String sensor, long millis, double celsius) {}

  static final class Hottest implements AggregateFunction<Reading, Double, Double> {
    @Override
    public Double createAccumulator() {
      return Double.NEGATIVE_INFINITY;
    }

    @Override
    public Double add(Reading reading, Double hottest) {
      return Math.max(hottest, reading.celsius());
    }

    @Override
    public Double merge(Double one, Double other) {
      return Math.max(one, other);
    }

    @Override
    public Double getResult(Double hottest) {
      return hottest;
    }
  }

  static final Policy POLICY = Policy.ofLag(Duration.ofSeconds(5)).withOnLate(OnLate.BACKFILL);

  static WatermarkStrategy<Reading> watermarks() {
    return WatermarkStrategy.<Reading>forBoundedOutOfOrderness(POLICY.lag())
        .withTimestampAssigner((reading, unused) -> reading.millis());
  }

  static Published<Reading, Double> eachMinute(DataStream<Reading> readings) {
    Measure<Reading, Double> hottest = Measure.of(Reading::sensor, new Hottest(), Types.DOUBLE);
    return new Pipeline<>(Tumbling.of(Duration.ofMinutes(1)), POLICY, hottest).attachTo(readings);
  }
}
