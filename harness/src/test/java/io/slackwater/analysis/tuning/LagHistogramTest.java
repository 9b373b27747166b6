package io.slackwater.analysis.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.policy.Share;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LagHistogramTest {
  @Test
  void whenMemoryRunsShortLagsAreRoundedUpByNoMoreThanItSays() {
    var exact = new LagHistogram();
    var cramped = new LagHistogram(200);
    new Random(3)
        .longs(20_000, 0, 5_000_000)
        .forEach(lag -> List.of(exact, cramped).forEach(histogram -> histogram.add(lag)));

    for (String share : List.of("1%", "50%", "99%", "100%")) {
      long truth = exact.curve().leastLagFor(Share.parse(share));
      long answer = cramped.curve().leastLagFor(Share.parse(share));
      assertThat(answer).isBetween(truth, truth + cramped.curve().roundingMillisAt(answer));
      assertThat(exact.curve().roundingMillisAt(truth)).isZero();
    }
    assertThat(cramped.curve().steps()).isLessThanOrEqualTo(201);
  }

  @Test
  void aThinnedCurveKeepsBothEndsAndThePointsAskedFor() {
    var histogram = new LagHistogram();
    LongStream.rangeClosed(1, 50_000).forEach(histogram::add);

    assertThat(histogram.curve().points(1_000, List.of(12_345L)))
        .hasSizeBetween(900, 1_000)
        .startsWith(new LagCurve.Point(0, 0))
        .contains(new LagCurve.Point(12_345, 12_345))
        .endsWith(new LagCurve.Point(50_000, 50_000));
  }
}
