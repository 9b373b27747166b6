package io.slackwater.tape.fetch;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.tape.StoredSize;
import io.slackwater.tape.backlog.CatchUp;
import io.slackwater.tape.backlog.Course;
import io.slackwater.tape.backlog.Fetching;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.flink.core.memory.DataInputView;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FetchOrderTest {
  private static final long START = 1_000_000_000;

  /** A fetch is 10 records of 100 bytes, with its margin, and a poll is 2. */
  private Map<String, String> consumer =
      Map.of(Fetching.FETCH_BYTES, "800", Fetching.POLL_RECORDS, "2");

  private final StoredTopic topic = new StoredTopic();
  private final StringBuilder order = new StringBuilder();
  private final List<Long> clock = new ArrayList<>();
  private final Set<String> keptActive = new TreeSet<>();

  @AfterEach
  void deleteTheTopic() {
    topic.close();
  }

  @Test
  void aReaderTakesAFetchFromEachPartitionInTurnTheSparsestFirst() {
    add("a", 30, 1_000);
    add("b", 20, 1_500);

    Course course = read(10, null, List.of(List.of("a", "b", "empty")));

    assertThat(order)
        .hasToString("b".repeat(10) + "a".repeat(10) + "b".repeat(10) + "a".repeat(20));
    assertThat(clock).startsWith(START + 1_000, START + 1_100).endsWith(START + 5_900);
    assertThat(course.durationMillis()).isEqualTo(5_000);
    // b has got to 28.5 s, and a to 9 s.
    assertThat(course.driftMillis()).isEqualTo(19_500);
    assertThat(course.openingDriftMillis()).isNull();
  }

  @Test
  void readersKeepStepAndEachMayBeASecondBehind() {
    add("a", 40, 1_000);
    add("b", 40, 1_000);

    Course course = read(10, null, List.of(List.of("a"), List.of("b"), List.of()));

    assertThat(order).hasToString("ab".repeat(40));
    assertThat(course.driftMillis()).isEqualTo(10_000);
  }

  @Test
  void alignmentBoundsTheDriftOnceEachPartitionHasSpokenAndLetsAboutOneDriftThroughASecond() {
    add("a", 2_000, 100);
    add("b", 200, 1_000);

    Course free = read(10, null, List.of(List.of("a", "b")));
    Course aligned = read(10, Duration.ofSeconds(3), List.of(List.of("a", "b")));
    Course tight = read(100, Duration.ofMillis(500), List.of(List.of("a"), List.of("b")));

    assertThat(free.driftMillis()).isGreaterThan(170_000);
    // The drift, four polls that are queued, and what comes within a tick.
    assertThat(aligned.driftMillis()).isBetween(3_000L, 3_000L + 8_000 + 2_000 + 9_000);
    assertThat(aligned.openingDriftMillis()).isGreaterThanOrEqualTo(9_000);
    assertThat(keptActive).contains("b");
    assertThat(tight.durationMillis()).isGreaterThan(4 * 20_000);
  }

  @Test
  void manyPartitionsComeBackWholeFromTheFile() {
    List<String> names =
        IntStream.range(0, 500).mapToObj(i -> Character.toString(0x4e00 + i)).toList();
    for (int round = 0; round < 1_400; round++) {
      for (String name : names) {
        topic.add(name, round, out -> out.writeUTF(name));
      }
    }

    consumer = Map.of(Fetching.FETCH_BYTES, "56000");
    read(1_000_000, null, List.of(names));

    assertThat(order.toString())
        .isEqualTo(names.stream().map(name -> name.repeat(700)).collect(joining()).repeat(2));
  }

  private void add(String partition, int count, long everyMillis) {
    for (int i = 0; i < count; i++) {
      topic.add(partition, i * everyMillis, out -> out.writeUTF(partition));
    }
  }

  private Course read(long rate, @Nullable Duration maxDrift, List<List<String>> hands) {
    var catchUp = new CatchUp(rate, maxDrift, null);
    var reading =
        new FetchOrder(
            List.of(
                new FetchOrder.Source(
                    topic,
                    Fetching.of(
                        catchUp,
                        hands,
                        StoredSize.GUESS,
                        consumer,
                        Duration.ZERO,
                        Fetching.Alignment.of(catchUp),
                        false))),
            START);
    var listener =
        new FetchOrder.Listener() {
          @Override
          public void record(int source, DataInputView bytes, long clockMillis) throws IOException {
            order.append(bytes.readUTF());
            clock.add(clockMillis);
          }

          @Override
          public void keptActive(int source, String partition, long clockMillis) {
            if (clockMillis > START) {
              keptActive.add(partition);
            }
          }
        };
    while (reading.step(listener)) {}
    return reading.course();
  }
}
