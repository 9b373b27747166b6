package io.slackwater.analysis.live;

import static io.slackwater.live.SimulatedJob.BUSY;
import static io.slackwater.live.SimulatedJob.EMPTY;
import static io.slackwater.live.SimulatedJob.START;
import static io.slackwater.live.SimulatedJob.every;
import static io.slackwater.live.SimulatedJob.shifted;
import static io.slackwater.live.SimulatedJob.silentFor;
import static io.slackwater.live.SimulatedJob.stuckAt;
import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.analysis.live.JobDiagnosis.Status;
import io.slackwater.finding.Finding;
import io.slackwater.live.Sample;
import io.slackwater.live.SimulatedJob;
import io.slackwater.message.Words;
import io.slackwater.policy.Share;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobDiagnosisTest {
  private static final SimulatedJob.Feed SILENT = silentFor(41 * 60);
  private static final long YEAR = 365 * 86_400;

  private final SimulatedJob job = new SimulatedJob();
  private final List<Sample> samples = new ArrayList<>();

  /** Samples every 10 s, as long as the command would. */
  private JobDiagnosis watch() {
    for (int second = 0;
        second <= 40 && (second == 0 || !JobDiagnosis.hasEnough(samples));
        second += 10) {
      samples.add(job.at(second));
    }
    return JobDiagnosis.of(samples, Share.parse("99.9%"));
  }

  private Finding only(String severityAndCode) {
    List<Finding> findings = watch().findings().stream().map(LiveFinding::finding).toList();
    assertThat(findings)
        .map(it -> Words.of(it.severity()) + " " + it.code())
        .containsExactly(severityAndCode);
    return findings.get(0);
  }

  private void assertNoFinding(Status status) {
    JobDiagnosis found = watch();
    assertThat(found.findings()).isEmpty();
    assertThat(found.status()).isEqualTo(status);
  }

  @Test
  void aSoundJobTakesTwoSamples() {
    job.reading("orders", 2, BUSY, BUSY);
    assertNoFinding(Status.SOUND);
    assertThat(samples).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"1, true", "2, true", "4, true", "1, false", "2, false", "4, false"})
  void aSilentPartitionIsNamedAndAnOldFlinkSaysThatItInfersIt(int tasks, boolean showsSplits) {
    job.reading("orders", tasks, BUSY, BUSY, BUSY, SILENT).showsSplits = showsSplits;
    Finding found = only("error stalled-partition");
    assertThat(found.message())
        .isEqualTo(
            "revenue has published nothing for 41m: partition 3 of orders is silent, and there is no idle timeout.");
    assertThat(found.culprits()).containsExactly("orders-3");
    assertThat(found.evidence().toString().contains("inferred")).isEqualTo(!showsSplits);
    assertThat(found.advice()).contains("table.exec.source.idle-timeout", "withIdleness");
    assertThat(samples).hasSize(3);
  }

  @Test
  void partitionsThatWouldHoldItNextAreNamedTooButNotOneThatOnlyPaused() {
    job.reading("orders", 4, silentFor(30 * 60), BUSY, every(45), SILENT);
    assertThat(only("error stalled-partition").culprits()).containsExactly("orders-3", "orders-0");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPartitionThatNeverSpokeHoldsAJobFromItsStart(boolean showsSplits) {
    job.reading("orders", 1, BUSY, EMPTY).showsSplits = showsSplits;
    assertThat(only("error stalled-partition").message()).contains("for 3h: partition 1 of orders");
  }

  @Test
  void aShortSilenceIsOnlyAWarningThatClaimsLess() {
    job.reading("orders", 2, BUSY, silentFor(10));
    Finding found = only("warning stalled-partition");
    assertThat(found.message()).endsWith("no idle timeout has let it go.");
    assertThat(found.evidence()).anyMatch(it -> it.contains("slow stream"));
  }

  @Test
  void aStreamThatIsSlowAllOverIsNoFault() {
    job.reading("orders", 2, every(15), every(60));
    assertThat(only("info stalled-partition").message()).endsWith("or only slow.");
  }

  @Test
  void aSlowPartitionThatSpeaksInTimeIsSound() {
    job.reading("orders", 2, BUSY, every(15));
    assertNoFinding(Status.SOUND);
  }

  @Test
  void anIdleTimeoutThatSqlShowsIsWaitedFor() {
    job.reading("orders", 2, BUSY, silentFor(120));
    job.sourcePlan = "[1]:TableSourceScan(table=[[orders, watermark=[ts], idletimeout=[600000]]])";
    assertThat(only("info stalled-partition").message()).contains("idle timeout of 10m");
  }

  @Test
  void aJobThatHasJustStartedIsGivenTimeToGoIdle() {
    job.reading("orders", 3, BUSY, BUSY).uptime = Duration.ZERO;
    only("error spare-reader");
    assertThat(samples).hasSize(5);
  }

  @Test
  void aStaleFirstSampleHidesNoStallAndShowsNoOldDrops() {
    job.reading("orders", 2, BUSY, BUSY);
    var stalled = new SimulatedJob().reading("orders", 2, BUSY, SILENT);
    stalled.dropped = second -> 500;
    Sample old = job.at(-7200);
    samples.add(
        new Sample(old.id(), old.name(), old.state(), START, old.vertices(), 0L, List.of()));
    for (int second = 10; !JobDiagnosis.hasEnough(samples); second += 10) {
      samples.add(stalled.at(second));
    }
    assertThat(JobDiagnosis.of(samples, Share.parse("99.9%")).findings())
        .map(it -> it.finding().code())
        .containsExactly("stalled-partition");
  }

  @Test
  void aTaskManagerWhoseMetricsAreNotRefreshedIsNoStall() {
    Sample old = job.reading("orders", 2, BUSY, BUSY).at(-600);
    for (int second = 0; second <= 20; second += 10) {
      Sample sample = job.at(second);
      var vertices = new ArrayList<Sample.Vertex>();
      for (Sample.Vertex it : sample.vertices()) {
        var tasks = List.of(it.tasks().get(0), old.vertices().get(vertices.size()).tasks().get(1));
        vertices.add(
            new Sample.Vertex(
                it.id(),
                it.name(),
                it.description(),
                2,
                it.status(),
                it.uptime(),
                it.inputs(),
                tasks));
      }
      samples.add(
          new Sample(old.id(), old.name(), old.state(), sample.time(), vertices, 0L, List.of()));
    }
    assertThat(JobDiagnosis.of(samples, Share.parse("99.9%")).findings()).isEmpty();
  }

  @Test
  void spareReadersAreCounted() {
    job.reading("orders", 5, BUSY, BUSY);
    Finding found = only("error spare-reader");
    assertThat(found.message()).contains("3 of the 5 readers of orders have no partition");
    assertThat(found.advice()).startsWith("Read with at most 2 tasks");
  }

  @Test
  void aQuietInputOfTwoIsNamed() {
    job.reading("orders", 1, BUSY).reading("refunds", 2, SILENT, SILENT);
    assertThat(only("error stalled-input").culprits()).containsExactly("refunds");
  }

  @Test
  void inputsThatAreAllQuietAreNoFault() {
    job.reading("orders", 2, silentFor(60), silentFor(90)).reading("refunds", 1, SILENT);
    assertThat(only("info quiet-input").culprits()).containsExactly("orders", "refunds");
  }

  @Test
  void anEmptyTopicIsQuietAndDoesNotLackWatermarks() {
    job.reading("orders", 3, EMPTY, EMPTY);
    assertThat(only("info quiet-input").evidence())
        .contains("None has been read since the job started.");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void noWatermarksComeBeforeASpareReaderAndAnEmptyPartition(boolean showsSplits) {
    job.reading("orders", 3, BUSY, EMPTY).makesWatermarks = false;
    job.showsSplits = showsSplits;
    only("error no-watermarks");
  }

  @Test
  void idlenessThatWorksIsNoFault() {
    job.reading("orders", 4, BUSY, SILENT, EMPTY).reading("refunds", 1, SILENT).idles = true;
    assertNoFinding(Status.SOUND);
    assertThat(JobDiagnosis.of(samples, Share.parse("99%")).operators())
        .map(it -> it.idleTasks() + " " + it.ageMs())
        .containsExactly("3 5000", "1 2470000", "0 5000");
  }

  @ParameterizedTest
  @CsvSource({"90000, false", "0, true"})
  void aPartitionThatWaitsItsTurnInABacklogIsNotSilent(long pending, boolean strained) {
    job.reading("orders", 1, BUSY, SILENT).pending = pending;
    job.strained = strained;
    assertNoFinding(Status.CATCHING_UP);
  }

  @ParameterizedTest
  @ValueSource(longs = {600, 70 * YEAR, 50_000 * YEAR})
  void aWatermarkFromTheFutureExplainsItsDrops(long secondsAhead) {
    job.reading("orders", 1, stuckAt(secondsAhead)).dropped = second -> second;
    assertThat(only("error future-timestamp").culprits()).containsExactly("orders-0");
  }

  @Test
  void onePartitionInTheFutureIsAWarning() {
    job.reading("orders", 1, BUSY, stuckAt(70 * YEAR));
    assertThat(only("warning future-timestamp").culprits()).containsExactly("orders-1");
  }

  @Test
  void localTimesAheadOfUtcAreNotFromTheFuture() {
    Duration tokyo = Duration.ofHours(9);
    job.reading("orders", 2, shifted(BUSY, tokyo), shifted(SILENT, tokyo));
    assertThat(only("error stalled-partition").message()).contains("for 41m");
  }

  @Test
  void eventTimesThatDoNotRiseAreNoSilence() {
    job.reading("orders", 2, BUSY, stuckAt(-7200));
    assertThat(only("warning nothing-published").message()).contains("task 1 of orders");
  }

  @ParameterizedTest
  @CsvSource({"1, info", "2, warning"})
  void dropsAreJudgedAgainstTheTarget(long dropped, String severity) {
    job.reading(
        "orders", 1, new SimulatedJob.Feed(second -> 100 * second, BUSY.watermark(), false));
    job.dropped = second -> second / 10 * dropped;
    assertThat(only(severity + " late-drops").cost().events()).isEqualTo(2 * dropped);
  }

  @Test
  void dropsAndRestartsOfThePastAreNoFault() {
    job.reading("orders", 1, BUSY).dropped = second -> 9000;
    job.restarts = second -> 3;
    job.failures = failedAgo(600, 610, 620);
    assertNoFinding(Status.SOUND);
  }

  @Test
  void aJobThatKeepsFailingIsFoundEvenWhileItRuns() {
    job.reading("orders", 3, BUSY).failures = failedAgo(20, 140, 260);
    assertThat(only("error restarting").evidence())
        .anyMatch(it -> it.contains("in Parse, with Oops"));
  }

  @Test
  void aRisingCountOfRestartsIsEnough() {
    job.reading("orders", 1, BUSY).restarts = second -> 40 + second;
    only("error restarting");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Window(TumblingProcessingTimeWindows(5000), ProcessingTimeTrigger, Sum)",
        "Window(GlobalWindows(), CountTrigger, Sum)",
        "Keyed Reduce",
        "[4]:GroupAggregate(groupBy=[k])",
        "[4]:IntervalJoin(windowBounds=[isRowTime=false])",
        "[4]:WindowAggregate(window=[TUMBLE(time_col=[pt], size=[5 s])])"
      })
  void aSilentPartitionIsNoFaultWhereNothingWaits(String operator) {
    job.reading("orders", 2, BUSY, SILENT).operator = operator;
    job.sourcePlan = "[1]:TableSourceScan(watermark=[ts])\n[2]:Calc(select=[k, PROCTIME() AS pt])";
    assertNoFinding(Status.NO_EVENT_TIME);
  }

  @Test
  void aWindowByEventTimeWaitsThoughTheQueryAlsoUsesProcessingTime() {
    job.reading("orders", 2, BUSY, SILENT).sourcePlan = "[2]:Calc(select=[ts, PROCTIME() AS pt])";
    job.operator = "[4]:WindowAggregate(window=[TUMBLE(time_col=[ts], size=[5 s])])";
    only("error stalled-partition");
  }

  @Test
  void aKeyedFunctionMayWaitIfThereAreWatermarks() {
    job.reading("orders", 2, BUSY, SILENT).operator = "KeyedProcess";
    assertThat(only("warning stalled-partition").evidence()).anyMatch(it -> it.contains("timers"));
    samples.clear();
    job.makesWatermarks = false;
    assertNoFinding(Status.NO_EVENT_TIME);
  }

  @Test
  void aJobThatHasNotStartedIsNotCalledSound() {
    job.reading("orders", 1, BUSY).state = "CREATED";
    assertNoFinding(Status.UNKNOWN);
  }

  private static List<Sample.Failure> failedAgo(long... seconds) {
    return LongStream.of(seconds)
        .mapToObj(it -> new Sample.Failure(START.minusSeconds(it), "Parse", "Oops"))
        .toList();
  }
}
