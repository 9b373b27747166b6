package io.slackwater.window;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slackwater.time.Instants;
import java.time.Duration;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.junit.jupiter.api.Test;

/** An event at 25 belongs to the windows that end at 30, 40 and 50. */
class SlidingTriggerTest {
  private final SlidingTrigger trigger =
      new SlidingTrigger(
          new Sliding(Duration.ofMillis(30), Duration.ofMillis(10), Duration.ZERO), Duration.ZERO);

  @Test
  void itPassesWhenFlinkTakesExactlyTheOpenWindows() {
    assertThatCode(
            () -> {
              take(28, 50, 40, 30);
              take(29, 50, 40);
              trigger.checkRefused(arrival(49));
            })
        .doesNotThrowAnyException();
  }

  @Test
  void aClosedWindowThatTakesTheEventFailsTheJob() {
    assertThatThrownBy(() -> take(29, 50, 40, 30)).hasMessageContaining("Flink took");
  }

  @Test
  void anOpenWindowThatRefusesTheEventFailsTheJob() {
    assertThatThrownBy(() -> take(28, 50, 40)).hasMessageContaining("Flink partly refused");
    assertThatThrownBy(() -> trigger.checkRefused(arrival(48)))
        .hasMessageContaining("Flink refused");
  }

  private void take(long watermark, long... ends) throws Exception {
    Arrival<String> arrival = arrival(watermark);
    for (long end : ends) {
      trigger.onElement(arrival, 25, new TimeWindow(end - 30, end), null);
    }
    trigger.onEventTime(49, new TimeWindow(20, 50), null);
  }

  private static Arrival<String> arrival(long watermark) {
    return new Arrival<>("e", "k", 25, watermark, watermark, Instants.NONE, Instants.NONE);
  }
}
