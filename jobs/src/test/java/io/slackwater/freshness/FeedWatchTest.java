package io.slackwater.freshness;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.event.Event;
import io.slackwater.time.Instants;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;

class FeedWatchTest {
  private static final long SECOND = 1000;
  private static final FreshnessRule RULE =
      new FreshnessRule(Map.of("tills", Duration.ofSeconds(10)), 3, 99, Duration.ofMinutes(1));

  @Test
  void anAlarmIsReportedWhenItChangesAndNotOnlyAtTheBeat() throws Exception {
    try (var watch = watch(Duration.ofHours(1))) {
      watch.open();
      watch.processElement(new FeedRises("tills", new long[] {0}), 0);
      watch.setProcessingTime(30 * SECOND);
      assertThat(watch.extractOutputValues()).isEmpty();

      watch.setProcessingTime(31 * SECOND);
      watch.processElement(new FeedRises("tills", new long[] {31 * SECOND}), 0);
      watch.setProcessingTime(32 * SECOND);

      assertThat(lines(watch))
          .containsExactly("31s tills STALE changed", "32s tills FRESH changed");
    }
  }

  @Test
  void aNamedFeedThatNeverSpokeAlarmsAndOneWithoutHistoryIsUnknown() throws Exception {
    try (var watch = watch(Duration.ofSeconds(5))) {
      watch.open();
      watch.processElement(new FeedRises("web", new long[] {0}), 0);
      for (int second = 1; second <= 10; second++) {
        watch.setProcessingTime(second * SECOND);
      }

      assertThat(lines(watch))
          .containsExactlyInAnyOrder(
              "5s tills STALE changed", "5s web UNKNOWN", "10s tills STALE", "10s web UNKNOWN");
    }
  }

  @Test
  void aLearnedIntervalSurvivesARestart() throws Exception {
    try (var before = watch(Duration.ofHours(1));
        var after = watch(Duration.ofHours(1))) {
      before.open();
      before.processElement(
          new FeedRises(
              "web", LongStream.rangeClosed(-9, 0).map(step -> step * 20 * SECOND).toArray()),
          0);
      after.initializeState(before.snapshot(1, 0));
      after.open();
      after.setProcessingTime(60 * SECOND);
      after.setProcessingTime(61 * SECOND);

      assertThat(lines(after)).containsExactly("61s web STALE changed");
    }
  }

  @Test
  void feedsBeyondTheLimitAreLeftOut() throws Exception {
    try (var watch = watch(Duration.ofSeconds(1))) {
      watch.open();
      for (int feed = 0; feed < FeedWatch.MOST_FEEDS + 5; feed++) {
        watch.processElement(new FeedRises("phone" + feed, new long[] {0}), 0);
      }
      watch.setProcessingTime(SECOND);

      assertThat(watch.extractOutputValues()).hasSize(FeedWatch.MOST_FEEDS);
    }
  }

  @Test
  void neitherAnOldEventNorOneFromTheFutureIsASighting() throws Exception {
    try (var lookout =
        new OneInputStreamOperatorTestHarness<Event, FeedRises>(
            new FeedRiseCollector<>(RULE, event -> event))) {
      lookout.setup(
          TypeInformation.of(FeedRises.class)
              .createSerializer(lookout.getExecutionConfig().getSerializerConfig()));
      lookout.open();
      for (long millis : new long[] {-5, -9, 3600 * SECOND, 7}) {
        lookout.processElement(
            new Event(
                millis, millis, Instants.NONE, "", "0", "web", "", BigDecimal.ZERO, false, 0, 0),
            millis);
      }
      lookout.prepareSnapshotPreBarrier(1);

      assertThat(lookout.extractOutputValues())
          .singleElement()
          .extracting(FeedRises::eventTimesMillis)
          .isEqualTo(new long[] {-5, 7});
    }
  }

  private static OneInputStreamOperatorTestHarness<FeedRises, FeedReport> watch(Duration beat)
      throws Exception {
    var watch = new OneInputStreamOperatorTestHarness<>(new FeedWatch(RULE, beat));
    watch.setup(
        TypeInformation.of(FeedReport.class)
            .createSerializer(watch.getExecutionConfig().getSerializerConfig()));
    return watch;
  }

  private static List<String> lines(
      OneInputStreamOperatorTestHarness<FeedRises, FeedReport> watch) {
    return watch.extractOutputValues().stream()
        .map(
            report ->
                "%ds %s %s%s"
                    .formatted(
                        report.atMillis() / SECOND,
                        report.status().name(),
                        report.status().status(),
                        report.changed() ? " changed" : ""))
        .toList();
  }
}
