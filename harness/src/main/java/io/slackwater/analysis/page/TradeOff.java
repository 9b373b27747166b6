package io.slackwater.analysis.page;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.slackwater.analysis.tuning.LagCurve;
import io.slackwater.event.Role;
import io.slackwater.policy.Share;
import io.slackwater.replay.Rules;
import io.slackwater.replay.Tracer;
import io.slackwater.tape.Layout;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The baseline's curve, and what the sliders need of it. A whole curve can be too long to embed, so
 * the sliders snap to stops, and the page holds the exact count for every pair of them.
 *
 * @param curve for drawing
 * @param readings the count at each sum of two stops, where it differs from the one before
 * @param roundingMs by how much the longest needed lags were rounded up to fit in memory
 * @param correctable whether these rules have allowed lateness
 * @param values null if the tape has none
 */
public record TradeOff(
    long received,
    List<Point> curve,
    boolean thinned,
    List<Long> stops,
    List<Point> readings,
    long roundingMs,
    boolean correctable,
    @Nullable Values values) {
  private static final int MOST_DRAWN = 1_500;

  /** How many events came within this wait. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  record Point(long waitMs, long accepted) {}

  static TradeOff of(LagCurve curve, Rules rules, PolicyList marked) {
    List<Long> waits =
        marked.all().stream()
            .map(ListedPolicy::policy)
            .flatMap(policy -> Stream.of(policy.lag(), policy.allowedLateness()))
            .map(Duration::toMillis)
            .toList();
    long longest = curve.leastLagFor(new Share(BigDecimal.ONE));
    List<Long> stops = Stops.covering(curve, waits);
    return new TradeOff(
        curve.received(),
        curve.points(MOST_DRAWN, waits).stream()
            .map(point -> new Point(point.lagMs(), point.accepted()))
            .toList(),
        curve.steps() > MOST_DRAWN,
        stops,
        readings(curve, stops),
        curve.roundingMillisAt(longest),
        rules.takesLateEvents(),
        null);
  }

  /** The gross value of all the events, and of those that come after each reading's wait. */
  record Values(double gross, List<Double> late) {}

  /** Joins the tracer's next pass, if the tape has values. */
  CompletableFuture<TradeOff> withValues(Tracer tracer, Layout layout) {
    return !layout.has(Role.VALUE)
        ? CompletableFuture.completedFuture(this)
        : tracer
            .traceWithOthers(
                unused -> new ValueTrace(readings.stream().mapToLong(Point::waitMs).toArray()))
            .thenApply(
                done ->
                    new TradeOff(
                        received,
                        curve,
                        thinned,
                        stops,
                        readings,
                        roundingMs,
                        correctable,
                        done.trace().values()));
  }

  private static List<Point> readings(LagCurve curve, List<Long> stops) {
    var waits = new LongOpenHashSet();
    for (int lag = 0; lag < stops.size(); lag++) {
      for (int lateness = 0; lateness <= lag; lateness++) {
        waits.add(stops.get(lag) + stops.get(lateness));
      }
    }
    var readings = new ArrayList<Point>();
    for (long wait : waits.longStream().sorted().toArray()) {
      long accepted = curve.acceptedAt(wait);
      if (readings.isEmpty() || readings.get(readings.size() - 1).accepted() < accepted) {
        readings.add(new Point(wait, accepted));
      }
    }
    return readings;
  }
}
