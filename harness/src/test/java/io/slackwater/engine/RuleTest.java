package io.slackwater.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.slackwater.engine.flink.FlinkEngine;
import io.slackwater.engine.sweep.SweepEngine;
import io.slackwater.policy.Clock;
import io.slackwater.policy.OnLate;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Experiments;
import io.slackwater.replay.Fates;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.Timeline;
import io.slackwater.tape.Tape;
import io.slackwater.time.Instants;
import io.slackwater.window.LocalDays;
import io.slackwater.window.Sliding;
import io.slackwater.window.Tumbling;
import io.slackwater.window.WindowKind;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Timelines worked out by hand, through both engines. Windows are 10 s long. */
class RuleTest {
  private static final WindowKind WINDOWS = Tumbling.of(Duration.ofSeconds(10));
  private static final Policy NO_LAG = Policy.ofLag(Duration.ZERO);

  /** Each clock is shown a frontier of 15 s as an event of the first window comes. */
  @ParameterizedTest
  @CsvSource({"EVENT, 5001", "ARRIVAL, 5000", "RECORDED, 5002"})
  void fatesChangeOnTheMillisecondOfTheNeededLag(Clock clock, long needed) {
    Tape tape = Timeline.tape().event(15_000, 14_000).recorded(15_000).event(1_000, 15_000).done();
    Policy base = NO_LAG.withClock(clock);
    Policy backfilling = base.withOnLate(OnLate.BACKFILL).withAllowedLateness(millis(1_000));

    assertThat(
            totals(
                tape,
                base.withLag(millis(needed)),
                base.withLag(millis(needed - 1)),
                base.withLag(millis(1_000)).withAllowedLateness(millis(needed - 1_000)),
                base.withLag(millis(1_000)).withAllowedLateness(millis(needed - 1_001)),
                backfilling.withBackfillFor(millis(needed - 1_000)),
                backfilling.withBackfillFor(millis(needed - 1_001)),
                base.withOnLate(OnLate.DROP)))
        .map(
            fates ->
                List.of(fates.accepted(), fates.corrected(), fates.late(), fates.backfilled())
                    .toString())
        .containsExactly(
            "[2, 0, 0, 0]",
            "[1, 0, 1, 0]",
            "[1, 1, 0, 0]",
            "[1, 0, 1, 0]",
            "[1, 0, 1, 1]",
            "[1, 0, 1, 0]",
            "[1, 0, 1, 0]");
  }

  @Test
  void theFrontierIsThatOfTheSlowestPartition() {
    Tape tape =
        Timeline.tape()
            .partition(0)
            .event(1_000, 1)
            .event(11_000, 2)
            .partition(1)
            .event(2_000, 3)
            .event(12_000, 4)
            .done();
    var wholeStream = new Partitioning(Partitioning.Scope.STREAM, 0, null, null, Duration.ZERO);
    var oneSilent = new Partitioning(Partitioning.Scope.PARTITION, 3, null, null, Duration.ZERO);

    assertThat(
            totals(
                tape,
                NO_LAG,
                NO_LAG.withPartitioning(wholeStream),
                NO_LAG.withPartitioning(oneSilent)))
        .extracting(Fates::late, Fates::pending)
        .containsExactly(tuple(0L, 2L), tuple(1L, 2L), tuple(0L, 4L));
  }

  @Test
  void aPartitionGoesIdleOnlyAfterMoreThanTheTimeout() {
    Tape tape =
        Timeline.tape()
            .partition(1)
            .event(1_000, 1_000)
            .partition(0)
            .event(11_000, 5_000)
            .partition(1)
            .event(2_000, 6_000)
            .done();

    assertThat(
            totals(
                tape,
                with(Partitioning.DEFAULT.withIdleTimeout(millis(5_000))),
                with(Partitioning.DEFAULT.withIdleTimeout(millis(4_999)))))
        .map(Fates::late)
        .containsExactly(0L, 1L);
  }

  @Test
  void withTicksTheIdlenessTimerStartsAtTheSecondTickAfterAnEvent() {
    // Partition 1 speaks at 1,050. Its timer starts at 1,200, and is read at 6,200.
    Tape tape =
        Timeline.tape()
            .partition(1)
            .event(1_000, 1_050)
            .partition(0)
            .event(11_000, 6_000)
            .partition(1)
            .event(2_000, 6_200)
            .done();
    Partitioning ticking = Partitioning.DEFAULT.withInterval(millis(100));

    assertThat(
            totals(
                tape,
                with(ticking.withIdleTimeout(millis(5_000))),
                with(ticking.withIdleTimeout(millis(4_999)))))
        .map(Fates::late)
        .containsExactly(0L, 1L);
  }

  @Test
  void aTickComesBeforeAnEventThatArrivesWithIt() {
    Tape tape = Timeline.tape().event(11_000, 1).event(1_000, 200).done();

    assertThat(
            totals(
                tape,
                with(Partitioning.DEFAULT.withInterval(millis(200))),
                with(Partitioning.DEFAULT.withInterval(millis(201)))))
        .map(Fates::late)
        .containsExactly(1L, 0L);
  }

  @Test
  void anEventMoreThanMaxAheadMovesNoFrontier() {
    Tape tape = Timeline.tape().event(61_000, 1_000).event(2_000, 2_000).done();

    assertThat(
            totals(
                tape,
                with(Partitioning.DEFAULT.withMaxAhead(millis(60_000))),
                with(Partitioning.DEFAULT.withMaxAhead(millis(59_999)))))
        .map(Fates::late)
        .containsExactly(1L, 0L);
  }

  @Test
  void centuriesBetweenArrivalsDoNotUpsetTheIdlenessTimer() {
    Tape tape =
        Timeline.tape()
            .partition(1)
            .event(1_000, 0)
            .partition(0)
            .event(11_000, 1)
            .partition(1)
            .event(2_000, Instants.LATEST)
            .done();
    Partitioning idle = Partitioning.DEFAULT.withIdleTimeout(Duration.ofDays(365));

    assertThat(totals(tape, with(idle), with(idle.withInterval(millis(1)))))
        .map(Fates::late)
        .containsExactly(1L, 1L);
  }

  @Test
  void aSlidingWindowCountsPartialLossAndBackfillRepairsIt() {
    Tape tape = Timeline.tape().events(1_000, 5_000, 4_000).done();
    var windows = new Sliding(Duration.ofSeconds(10), Duration.ofSeconds(5), Duration.ZERO);

    Outcome outcome =
        outcomes(tape, Experiments.of(windows, List.of(NO_LAG.withOnLate(OnLate.BACKFILL)))).get(0);

    assertThat(outcome.totals()).isEqualTo(Fates.of(5, 0, 1, 4, 1, 1));
    assertThat(outcome.windows().get(0).published()).isEqualTo(2);
  }

  @Test
  void localDaysFollowTheCalendar() {
    long[] noons =
        Stream.of("2025-03-09T17:00:00Z", "2025-11-02T17:00:00Z")
            .mapToLong(text -> Instant.parse(text).toEpochMilli())
            .toArray();
    Experiment experiment =
        Experiments.of(new LocalDays(1, ZoneId.of("America/New_York")), List.of(NO_LAG));

    assertThat(outcomes(Timeline.tape().events(noons).done(), experiment).get(0).windows())
        .map(window -> Duration.between(window.start(), window.end()).toHours())
        .containsExactly(23L, 25L);
  }

  @Test
  void theCountsAreTheSameAtParallelismOneAndTwo() {
    var cases = new Cases(7);
    Tape tape = cases.tape(0);
    Experiment experiment = Experiments.of(Tumbling.of(millis(8)), cases.policies(6));

    assertThat(Run.compare(FlinkEngine.embedded(2), tape, experiment))
        .isEqualTo(Run.compare(FlinkEngine.embedded(1), tape, experiment));
  }

  private static List<Fates> totals(Tape tape, Policy... policies) {
    return outcomes(tape, Experiments.of(WINDOWS, List.of(policies))).stream()
        .map(Outcome::totals)
        .toList();
  }

  private static List<Outcome> outcomes(Tape tape, Experiment experiment) {
    List<Outcome> fromFlink = Run.compare(FlinkEngine.embedded(1), tape, experiment);
    assertThat(Run.compare(new SweepEngine(), tape, experiment)).isEqualTo(fromFlink);
    return fromFlink;
  }

  private static Policy with(Partitioning partitioning) {
    return NO_LAG.withPartitioning(partitioning);
  }

  private static Duration millis(long millis) {
    return Duration.ofMillis(millis);
  }
}
