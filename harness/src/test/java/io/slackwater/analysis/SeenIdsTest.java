package io.slackwater.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.event.Event;
import io.slackwater.time.Instants;
import java.math.BigDecimal;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SeenIdsTest {
  private final SeenIds ids = new SeenIds(false);

  @Test
  void aRetractionIsNoRepeatAndFreesItsId() {
    ids.note(event("a", 5, false));

    assertThat(ids.note(event("a", 6, false))).isEqualTo(5);
    assertThat(ids.note(event("a", 5, true))).isEqualTo(Instants.NONE);
    assertThat(ids.note(event("a", 7, false))).isEqualTo(Instants.NONE);
  }

  @Test
  void aMillionDistinctIdsShowNoRepeatAndForgettingIsOwnedUpTo() {
    assertThat(repeatsAmong(0, 1_000_000)).isZero();
    assertThat(ids.note(event("e0", 1, false))).isZero();
    assertThat(ids.forgotSome()).isFalse();

    assertThat(repeatsAmong(1_000_000, 1_600_000)).isZero();
    assertThat(ids.forgotSome()).isTrue();
  }

  private long repeatsAmong(int from, int to) {
    return IntStream.range(from, to)
        .filter(i -> ids.note(event("e" + i, i, false)) != Instants.NONE)
        .count();
  }

  private static Event event(String id, long millis, boolean retraction) {
    return new Event(
        millis, millis, Instants.NONE, "", "", "", id, BigDecimal.ZERO, retraction, 0, 0);
  }
}
