package io.slackwater.tape;

import static io.slackwater.tape.Played.T;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.slackwater.event.Event;
import io.slackwater.settings.Settings;
import io.slackwater.tape.order.Sorter;
import io.slackwater.tape.read.Tapes;
import io.slackwater.time.Instants;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class TapePassesTest {
  private static final String HEADER = "id,event_time,arrival_time,partition\n";
  private static final int BEYOND_READ_AHEAD = 120_000;

  private static String row(int id, long arrival, int partition) {
    return id + "," + T + "," + (T + arrival) + "," + partition + "\n";
  }

  private static String longTape() {
    return HEADER
        + IntStream.range(0, BEYOND_READ_AHEAD).mapToObj(i -> row(i, i, i % 2)).collect(joining());
  }

  private static Tape open(String text, TapeListener listener) {
    return Tapes.open(
        List.of(Path.of("-")),
        Settings.EMPTY,
        new ByteArrayInputStream(text.getBytes(UTF_8)),
        listener);
  }

  @Test
  void anOrderlyTapeIsReadOnceWithEveryPositionAndLineRight() {
    Played played = Played.of(longTape());

    assertThat(played.passes()).isOne();
    assertThat(played.events())
        .hasSize(BEYOND_READ_AHEAD)
        .allMatch(
            event ->
                event.position() == Long.parseLong(event.id())
                    && event.line() == event.position() + 2);
  }

  @Test
  void aSmallTapeIsSortedStablyBeforeItsOnlyPass() {
    Played played = Played.of(HEADER + row(0, 5, 0) + row(1, 2, 0) + row(2, 5, 1) + row(3, 2, 0));

    assertThat(played.events())
        .extracting(Event::id, Event::position, Event::line)
        .containsExactly(
            tuple("1", 0L, 3L), tuple("3", 1L, 5L), tuple("0", 2L, 2L), tuple("2", 3L, 4L));
    assertThat(played.passes()).isOne();
    assertThat(played.notices()).contains("sorted");
  }

  @Test
  void anyNumberOfLateSurprisesCostsOneMorePass() {
    String filler = row(1, BEYOND_READ_AHEAD, 0).repeat(20_000);
    String partitions =
        longTape() + row(1, BEYOND_READ_AHEAD, 2) + filler + row(1, BEYOND_READ_AHEAD, 3);

    assertThat(Played.of(partitions).passes()).isEqualTo(2);
    Played played = Played.of(partitions + filler + row(-1, -1, 4));
    assertThat(played.passes()).isEqualTo(2);
    assertThat(played.layout().partitions()).containsExactly("0", "1", "2", "3", "4");
    assertThat(played.events().get(0).id()).isEqualTo("-1");
  }

  @Test
  void aPassThatStopsEarlyIsStillCorrectedByWhatComesLater() {
    try (Tape tape = open(longTape() + row(-1, -1, 0), new Played.Heard())) {
      assertThat(tape.play(Tape.Ids.KEEP, Reading::next).id()).isEqualTo("-1");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 9})
  void playingAgainGivesTheSameEventsAndNoMoreNotices(int firstArrival) {
    var heard = new Played.Heard();
    try (Tape tape = open(HEADER + row(0, firstArrival, 0) + "junk\n" + row(1, 2, 0), heard)) {
      List<Event> without = tape.play(Tape.Ids.SKIP, Played::all);
      List<String> notices = List.copyOf(heard.notices);
      List<Event> with = tape.play(Tape.Ids.KEEP, Played::all);

      assertThat(with)
          .usingRecursiveFieldByFieldElementComparatorIgnoringFields("id")
          .isEqualTo(without);
      assertThat(with).extracting(Event::id).containsExactlyInAnyOrder("0", "1");
      assertThat(heard.notices).isEqualTo(notices).isNotEmpty();
    }
  }

  @Test
  void sortingOnDiskGivesWhatAStableSortInMemoryGives() {
    var random = new Random(3);
    var items = new ArrayList<Sorter.Item>();
    try (var sorter = new Sorter(3000)) {
      for (int i = 0; i < 5000; i++) {
        String key = i == 7 ? "é".repeat(20_000) : "k" + i;
        var event =
            new Event(
                i,
                -i,
                Instants.NONE,
                key,
                "p",
                "",
                "id",
                BigDecimal.valueOf(-i, 2),
                i % 2 == 0,
                0,
                i);
        items.add(new Sorter.Item(random.nextInt(50), random.nextInt(2), i, event));
        sorter.add(items.get(i));
      }
      items.sort(
          Comparator.comparingLong(Sorter.Item::major).thenComparingLong(Sorter.Item::minor));

      try (Sorter.Cursor sorted = sorter.read()) {
        assertThat(Stream.generate(sorted::next).takeWhile(Objects::nonNull).toList())
            .isEqualTo(items);
      }
    }
  }
}
