package io.slackwater.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slackwater.decode.EventDetail;
import io.slackwater.event.Event;
import io.slackwater.freshness.FreshnessRule;
import io.slackwater.message.BadInputException;
import io.slackwater.policy.Policy;
import io.slackwater.tape.Tape;
import io.slackwater.window.Tumbling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TapeDriverTest {
  private final Tape tape = Timeline.tape().event(5, 10).event(3, 20).event(9, 30).done();

  @Test
  void observersThatWaitTogetherShareAPassAndADependentOneGetsTheNext() {
    var driver = new TapeDriver(tape, FreshnessRule.DEFAULT);
    var heard = Collections.synchronizedList(new ArrayList<String>());
    Function<String, CompletableFuture<String>> listen =
        name ->
            driver.observe(
                EventDetail.ALL,
                layout -> {
                  heard.add(name + " starts");
                  return Observer.of(event -> {}, () -> heard.add(name + " ends") ? name : "");
                });

    var dependent = listen.apply("a").thenCompose(first -> listen.apply("c"));
    var independent = listen.apply("b");

    assertThat(driver.await(dependent)).isEqualTo("c");
    assertThat(independent).isDone();
    assertThat(heard)
        .containsExactly("a starts", "b starts", "a ends", "b ends", "c starts", "c ends");
  }

  @Test
  void observersStopAtTheSnapshotWhileTheSummaryCoversTheWholeTape() {
    var driver =
        new TapeDriver(
            tape,
            Experiments.of(Tumbling.of(Duration.ofMillis(4)), List.of(Policy.ofLag(Duration.ZERO)))
                .at(29));
    for (int pass = 0; pass < 2; pass++) {
      var ids = new ArrayList<String>();
      assertThat(
              driver.<List<String>>await(
                  driver.observe(
                      EventDetail.ALL,
                      layout -> Observer.of(event -> ids.add(event.id()), () -> ids))))
          .containsExactly("e1", "e2");
    }

    assertThat(driver.summary().events()).isEqualTo(3);
    assertThat(driver.summary().eventsPlayed()).isEqualTo(2);
  }

  @Test
  void onSeveralThreadsEachObserverHearsEventsInOrderAndAfterThoseThatJoinedEarlier() {
    var driver = new TapeDriver(longTape(), FreshnessRule.DEFAULT);
    var heard = new AtomicLongArray(4);
    var results = new ArrayList<CompletableFuture<Long>>();
    for (int i = 0; i < heard.length(); i++) {
      int place = i;
      Consumer<Event> each =
          event -> {
            assertThat(place == 0 || heard.get(place - 1) > event.position()).isTrue();
            assertThat(heard.getAndIncrement(place)).isEqualTo(event.position());
          };
      results.add(
          driver.observe(EventDetail.ALL, layout -> Observer.of(each, () -> heard.get(place))));
    }

    assertThat(results.stream().map(driver::await)).containsOnly(20_000L);
  }

  @Test
  void oneObserversFailureEndsThePassAndReachesTheCaller() {
    var driver = new TapeDriver(longTape(), FreshnessRule.DEFAULT);
    Consumer<Event> failing =
        event -> {
          if (event.position() == 10_000) {
            throw new BadInputException("Too many windows.");
          }
        };
    // A first pass with so few observers might have only one thread.
    driver.await(driver.observe(EventDetail.ALL, layout -> Observer.of(event -> {}, () -> "")));
    var unused = driver.observe(EventDetail.ALL, layout -> Observer.of(failing, () -> ""));
    var later = driver.observe(EventDetail.ALL, layout -> Observer.of(event -> {}, () -> ""));

    assertThatThrownBy(() -> driver.await(later))
        .isInstanceOf(BadInputException.class)
        .hasMessage("Too many windows.");
    assertThat(later).isNotDone();
  }

  private static Tape longTape() {
    return Timeline.tape().events(LongStream.range(0, 20_000).toArray()).done();
  }
}
