package io.slackwater.profile;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.profile.LagProfile.Bucket;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NeededLagsTest {
  @Test
  void aLagIsRoundedUpByAtMostOnePercentAndOnlyOnce() {
    var random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      long millis = i < 3000 ? i : (long) Math.exp(random.nextDouble(34));
      long rounded = bucketOf(millis);

      assertThat(rounded).isBetween(millis, millis + millis / 100);
      assertThat(bucketOf(rounded)).isEqualTo(rounded);
    }
  }

  @Test
  void itsSizeDoesNotGrowWithTheEvents() {
    var lags = new NeededLags();
    for (long millis = 0; millis <= 1_000_000; millis++) {
      lags.add(millis, 1);
    }

    assertThat(lags.buckets()).hasSizeLessThan(1600).contains(new Bucket(42_000, 200));
    assertThat(lags.buckets().stream().mapToLong(Bucket::count).sum()).isEqualTo(1_000_001);
  }

  private static long bucketOf(long millis) {
    var lags = new NeededLags();
    lags.add(millis, 1);
    return lags.buckets().get(0).lagMs();
  }
}
