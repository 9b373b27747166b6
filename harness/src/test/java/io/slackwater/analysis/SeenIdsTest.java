package io.slackwater.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.slackwater.event.Event;
import io.slackwater.time.Instants;
import java.math.BigDecimal;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SeenIdsTest {
  private final SeenIds ids = new SeenIds(false, 5_000_000);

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

  @Test
  void everyRepeatWithinReachGivesItsNewestTimeHoweverManyWereForgotten() {
    var random = new SplittableRandom(1);
    int[] last = new int[2_000_000];
    for (int i = 1; i < 4_000_000; i++) {
      int id = random.nextInt(last.length);
      long before = ids.note(event("e" + id, i, false));
      boolean mayBeForgotten = last[id] == 0 || i - last[id] > SeenIds.REACH;
      if (before != last[id] && !(mayBeForgotten && before == Instants.NONE)) {
        fail("Event %d followed %d, and was said to follow %d.", i, last[id], before);
      }
      last[id] = i;
    }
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
