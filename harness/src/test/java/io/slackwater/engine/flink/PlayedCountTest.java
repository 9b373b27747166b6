package io.slackwater.engine.flink;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slackwater.freshness.FreshnessRule;
import io.slackwater.replay.Experiments;
import io.slackwater.replay.Fates;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.Timeline;
import io.slackwater.window.Sliding;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlayedCountTest {
  @Test
  void aJobThatLosesOrDoublesAnEventIsCaught() {
    var driver = new TapeDriver(Timeline.tape().events(5, 25, 7).done(), FreshnessRule.DEFAULT);
    var windows = new Sliding(Duration.ofMillis(20), Duration.ofMillis(10), Duration.ZERO);
    PlayedCount played = driver.await(PlayedCount.in(driver, Experiments.of(windows, List.of())));

    played.requireReceived(Fates.of(4, 1, 1, 0, 0, 0));
    assertThatThrownBy(() -> played.requireReceived(Fates.of(4, 1, 0, 0, 0, 0)))
        .hasMessageContaining("5 of the 6");
    assertThatThrownBy(() -> played.requireReceived(Fates.of(4, 1, 2, 0, 0, 0)))
        .hasMessageContaining("7 of the 6");
  }
}
