package io.slackwater.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code doctor} says of a file as a whole, and what it charges a fault with. */
final class DoctorFindingsTest {
  private static final long T = 1_767_225_600L;

  private static Cli doctor(String header, int rows, IntFunction<String> row, String flags) {
    String tape =
        IntStream.range(0, rows).mapToObj(row).collect(joining("\n", header + "\n", "\n"));
    return Cli.run(
        tape.getBytes(UTF_8),
        Map.of(),
        InstantSource.fixed(Cli.NOW),
        ("doctor - --window 10s --lag 0 --format json " + flags).strip());
  }

  /** Each finding's code and cost, but for the note that there are no arrival times. */
  private static List<String> findings(Cli run) {
    return run.json()
        .path("findings")
        .valueStream()
        .map(each -> each.path("code").asText() + " " + each.at("/cost/events").asText())
        .filter(each -> !each.startsWith("no-arrival-clock"))
        .toList();
  }

  static Stream<Named<IntUnaryOperator>> wrongOrders() {
    return Stream.of(
        Named.of("reversed", i -> 3000 - i),
        Named.of("grouped in two", i -> i % 1500 * 2 + i / 1500),
        Named.of("shuffled", i -> i * 1237 % 3000));
  }

  @ParameterizedTest
  @MethodSource("wrongOrders")
  void aFileInAnotherOrderIsNamedAndNothingElseIs(IntUnaryOperator second) {
    assertThat(findings(doctor("ts", 3000, i -> "" + (T + second.applyAsInt(i)), "")))
        .singleElement()
        .asString()
        .startsWith("not-in-arrival-order");
  }

  @Test
  void partitionsThatAreGroupedLoseNothingAndSoAreNoSuchFinding() {
    assertThat(findings(doctor("ts,partition", 200, i -> T + i % 100 + "," + i / 100, "")))
        .noneMatch(each -> each.startsWith("not-in"));
  }

  @Test
  void unreadableRecordsFailTheCheckUnlessTheyAreVeryFew() {
    Cli many = doctor("ts", 100, i -> i % 5 < 2 ? "soon" : "" + (T + i), "");
    Cli one = doctor("ts", 2000, i -> i == 5 ? "soon" : "" + (T + i), "");

    assertThat(findings(many)).containsExactly("unreadable-records 40");
    assertThat(findings(one)).containsExactly("unreadable-records 1");
    assertThat(List.of(many.exit(), one.exit())).containsExactly(1, 0);
  }

  @Test
  void aDateReadAsAnEpochIsAWrongUnit() {
    assertThat(findings(doctor("ts", 9, i -> "2026011314000" + i, "")))
        .containsExactly("time-unit 9");
  }

  // From the 91st on, every event is behind the one from the future. Three were late anyway.
  @ParameterizedTest
  @ValueSource(strings = {"", "--arrival-time none", "--where kind=real"})
  void aFaultIsNotChargedForWhatWasLateAnyway(String flags) {
    IntFunction<String> row =
        i ->
            T
                + i
                + (i == 90 ? 86_400 : i > 90 && i % 10 == 5 ? -15 : 0)
                + ","
                + (T + i + 1)
                + (i == 90 ? ",other" : ",real");

    assertThat(findings(doctor("ts,arrival_time,kind", 120, row, flags)))
        .containsExactly("future-timestamp 26");
  }

  @Test
  void aSourceWithMostOfTheLateEventsIsNamedAndFailsNothing() {
    Cli run =
        doctor(
            "ts,arrival_time,source",
            600,
            i ->
                T
                    + i
                    - (i % 60 == 30 ? 12 : 0)
                    + ","
                    + (T + i + 1)
                    + (i % 3 == 0 ? ",phones" : ",tills"),
            "");

    assertThat(findings(run)).containsExactly("late-source 10");
    assertThat(run.json().at("/findings/0/culprits/0").asText()).isEqualTo("phones");
    assertThat(run.exit()).isZero();
  }

  @Test
  void aGuessedIdThatNamesAThingIsNoFindingButANamedOneIs() {
    IntFunction<String> row = i -> T + i + ",customer" + i % 7;

    assertThat(findings(doctor("ts,id", 100, row, ""))).isEmpty();
    assertThat(findings(doctor("ts,id", 100, row, "--id id"))).containsExactly("duplicate-ids 93");
  }

  @Test
  void aZoneIsSaidToHaveNoEffectOnEpochTimes() {
    assertThat(doctor("ts", 3, i -> "" + (T + i), "--time-zone Europe/Berlin").err())
        .contains("no effect");
    assertThat(doctor("ts", 3, i -> "2026-01-01 10:00:0" + i, "--time-zone Europe/Berlin").err())
        .doesNotContain("no effect");
  }
}
