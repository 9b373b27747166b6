package io.slackwater.freshness;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.settings.Settings;
import io.slackwater.time.Instants;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FreshnessRuleTest {
  private static final long MINUTE = 60_000;
  private static final FreshnessRule RULE = FreshnessRule.DEFAULT;

  @Test
  void aFeedAlarmsOnlyPastThreeIntervals() {
    FeedHistory history = everyMinute(6);

    assertThat(RULE.judge("a", history, 8 * MINUTE).status()).isEqualTo(FeedStatus.Status.FRESH);
    assertThat(RULE.judge("a", history, 8 * MINUTE + 1).alarm()).isTrue();
  }

  @Test
  void withFewerThanFiveGapsItIsUnknownAtAnyAge() {
    assertThat(RULE.judge("a", everyMinute(5), 4 * MINUTE).status())
        .isEqualTo(FeedStatus.Status.UNKNOWN);
    assertThat(RULE.judge("a", everyMinute(5), 999 * MINUTE).alarm()).isFalse();
  }

  @Test
  void aStatedCadenceWinsAndAFeedThatNeverSpokeAlarms() {
    FreshnessRule rule = FreshnessRule.from(Settings.EMPTY.with(FreshnessRule.CADENCE, "a=2s"));

    assertThat(rule.judge("a", everyMinute(9), 0).expectedIntervalMs()).isEqualTo(2_000);
    assertThat(rule.judge("a", new FeedHistory(), 0).alarm()).isTrue();
  }

  @Test
  void anOldEventChangesNothingAndOnlyTheLatestGapsCount() {
    FeedHistory history = everyMinute(6);
    history.observe(0, 5);
    assertThat(history.watermarkMillis).isEqualTo(5 * MINUTE);

    var shortMemory = new FeedHistory();
    LongStream.of(0, 1_000, 1_001, 1_002, 1_003, 1_004, 1_005)
        .forEach(millis -> shortMemory.observe(millis, 5));
    assertThat(shortMemory.gapMillis(100)).isOne();
    assertThat(RULE.expectedIntervalMillis("a", shortMemory)).isEqualTo(10_000);
  }

  @Test
  void anEventOverAMinuteAheadOfItsArrivalIsFromTheFuture() {
    assertThat(RULE.isFromTheFuture(MINUTE, 0)).isFalse();
    assertThat(RULE.isFromTheFuture(MINUTE + 1, 0)).isTrue();
    assertThat(RULE.isFromTheFuture(MINUTE + 1, Instants.NONE)).isFalse();
  }

  @Test
  void onFeedsThatSpeakAtRandomTheMedianCriesWolfAndTheDefaultDoesNot() {
    FreshnessRule median = FreshnessRule.from(Settings.EMPTY.with(FreshnessRule.PERCENTILE, "50"));
    var random = new SplittableRandom(1);
    int byDefault = 0;
    int byMedian = 0;
    for (int feed = 0; feed < 1_000; feed++) {
      var history = new FeedHistory();
      long now = 0;
      for (int event = 0; event < 500; event++) {
        history.observe(now, FeedHistory.USUAL_GAPS);
        now += (long) (-Math.log(1 - random.nextDouble()) * MINUTE);
      }
      byDefault += RULE.judge("a", history, now).alarm() ? 1 : 0;
      byMedian += median.judge("a", history, now).alarm() ? 1 : 0;
    }

    assertThat(byDefault).isZero();
    // A gap is over three medians one time in eight.
    assertThat(byMedian).isBetween(90, 160);
  }

  private static FeedHistory everyMinute(int events) {
    var history = new FeedHistory();
    LongStream.range(0, events)
        .forEach(minute -> history.observe(minute * MINUTE, FeedHistory.USUAL_GAPS));
    return history;
  }
}
