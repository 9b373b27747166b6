package io.slackwater.analysis.doctor;

import io.slackwater.analysis.SeenIds;
import io.slackwater.decode.EventDetail;
import io.slackwater.event.Event;
import io.slackwater.finding.Finding;
import io.slackwater.freshness.FreshnessRule;
import io.slackwater.policy.OnLate;
import io.slackwater.policy.Policy;
import io.slackwater.policy.Readers;
import io.slackwater.replay.Basis;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Observer;
import io.slackwater.replay.Rules;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.Trace;
import io.slackwater.rows.LateRecord;
import io.slackwater.rows.Lateness;
import io.slackwater.rows.Meeting;
import io.slackwater.rows.TapeRecord;
import io.slackwater.rows.TimedTape;
import io.slackwater.rows.Trial;
import io.slackwater.scenario.NamedPolicy;
import io.slackwater.time.Instants;
import io.slackwater.window.Tumbling;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives one source of a user's job the checks of a tape. Which of its records are late, it takes
 * from a run of that job.
 */
public final class SourceDoctor {
  private static final List<Function<DelayProfile, Check>> CHECKS =
      Check.afterThoseOfClocks(
          List.of(BackfillBurstCheck::new, LateSourceCheck::new, MostlyLateCheck::new));

  /** In place of advice that names a flag for tapes. */
  private static final Map<String, String> ADVICE =
      Map.of(
          TimeUnitCheck.CODE,
          "Check the unit in which the job reads its event time against what each producer writes.",
          OffsetCheck.TIME_ZONE,
          "Have that producer write UTC, or its true offset. If all of them mean local time, give the job their zone.",
          FutureTimestampCheck.CODE,
          "Mend the producer's clock. A watermark never falls, so keep such times from moving it.",
          MostlyLateCheck.CODE,
          "The lag is far too short for this stream, or the wrong field is its event time. tune finds the lag.",
          BackfillBurstCheck.CODE,
          "A lag that waits for them makes every result that slow. Remove any repeats among them first, or send replays through a job of their own.",
          DuplicateIdsCheck.CODE,
          "Remove repeats in the job, or make the producer idempotent. If the job does, or the field names a thing and not an event, give --id none.",
          LateSourceCheck.CODE,
          "Its delays decide the lag, which tune finds.");

  private static final int TIME_BITS = (1 << 24) - 1;

  private final DelayProfile profile;
  private final String table;
  private final Lateness lateness;
  private final CheckRunner checks;
  private final @Nullable DuplicateIdsCheck ids;
  private final SeenIds seen;
  private @Nullable Event newest;
  // By their last bits, which lie close together in memory, as a hash's would not.
  private final BitSet lateTimes = new BitSet();
  private long nowMillis = Instants.NONE;
  private long late;
  private long lateCopies;

  /**
   * A finding whose cure has yet to be tried.
   *
   * @param remedies for the finding's table, the most fitting first
   */
  public record Suspicion(Finding finding, List<Trial.Change> remedies) {}

  private SourceDoctor(
      DelayProfile profile, TimedTape tape, Lateness lateness, boolean listsRepeats) {
    this.profile = profile;
    this.table = tape.table();
    lateness.records().stream()
        .filter(it -> it.table().equals(table))
        .forEach(it -> lateTimes.set((int) tape.eventTimes().applyAsLong(it.line()) & TIME_BITS));
    this.lateness = lateness;
    this.checks = new CheckRunner(profile, CHECKS);
    this.ids = listsRepeats ? new DuplicateIdsCheck(profile) : null;
    this.seen = profile.ids().memory(profile.tape());
  }

  /**
   * The table has to have event times. Repeats that come in time are passed over unless {@code
   * repeatsMatter}.
   */
  public static List<Suspicion> examine(TimedTape table, Lateness lateness, boolean repeatsMatter) {
    Policy policy =
        Policy.ofLag(
            Duration.ofMillis(
                Math.max(0, Objects.requireNonNullElse(lateness.lagMillis(table.table()), 0L))));
    // The checks read each record's fate from the job, and never look at these windows.
    var experiment =
        new Experiment(
            Tumbling.of(Duration.ofMinutes(1)),
            Rules.FLINK,
            List.of(NamedPolicy.of(policy)),
            Readers.ONE,
            Instants.NONE,
            true,
            FreshnessRule.DEFAULT,
            Basis.COUNT,
            false);
    var driver = new TapeDriver(new TableEvents(table), FreshnessRule.DEFAULT);
    DelayProfile profile = driver.await(DelayProfile.sample(driver)).apply(experiment);
    SourceDoctor doctor = new SourceDoctor(profile, table, lateness, repeatsMatter).shown(driver);
    // Listing the repeats takes half of a pass, so it waits until they are known to matter.
    if (!repeatsMatter && doctor.copies(driver).filter(LateRepeats::areMost).isPresent()) {
      doctor = new SourceDoctor(profile, table, lateness, true).shown(driver);
    }
    return doctor.conclude(driver, table.isShifted());
  }

  private SourceDoctor shown(TapeDriver driver) {
    return driver.await(
        driver.observe(EventDetail.ALL, layout -> Observer.of(this::see, () -> this)));
  }

  private Optional<LateRepeats> copies(TapeDriver driver) {
    return Optional.of(lateCopies)
        .filter(count -> count > 0)
        .map(count -> new LateRepeats(count, late, 0, driver));
  }

  private void see(Event event) {
    nowMillis = Math.max(nowMillis, event.arrivalTimeMillis());
    // A copy has the time of its original, so no record with another time need be remembered.
    boolean mayBeLate = lateTimes.get((int) event.eventTimeMillis() & TIME_BITS);
    LateRecord record = mayBeLate ? lateness.find(new TapeRecord(table, event.line())) : null;
    boolean isCopy = mayBeLate && seen.isCopy(event);
    late += record == null ? 0 : 1;
    lateCopies += record != null && isCopy ? 1 : 0;
    Trace.Step step = stepOf(event, record);
    if (ids != null) {
      ids.met(step);
    }
    // Idleness has a finding of its own, and nothing is lost with a copy.
    boolean isExcused = record != null && (isCopy || record.meeting().isLostToIdleness());
    checks.met(isExcused ? stepOf(event, null) : step);
    checks.rose(new Trace.Rise("", nowMillis, Instant.MAX, Long.MAX_VALUE, null));
    newest = newest == null || event.eventTimeMillis() > newest.eventTimeMillis() ? event : newest;
  }

  private Trace.Step stepOf(Event event, @Nullable LateRecord record) {
    long lagMillis = profile.policy().lag().toMillis();
    long millis = event.eventTimeMillis();
    Meeting meeting = record == null ? null : record.meeting();
    Trace.Placement placement =
        meeting == null
            ? new Trace.Placement(millis, millis + 1, 0, Trace.Fate.ACCEPTED, false)
            : new Trace.Placement(
                millis,
                millis + 1 + meeting.deadlineMillis() - meeting.origin().eventTimeMillis(),
                lagMillis + meeting.ownOvershootMillis(),
                Trace.Fate.LATE,
                false);
    return new Trace.Step(
        event,
        "",
        nowMillis,
        newest == null ? Instants.NONE : newest.eventTimeMillis(),
        lagMillis,
        newest,
        List.of(placement));
  }

  // Times that the job itself has shifted are off on purpose.
  private List<Suspicion> conclude(TapeDriver driver, boolean isShifted) {
    Policy policy = profile.policy();

    return Stream.concat(
            checks.finish(new Trace.End(policy.lag().toMillis(), null, null)).drafts().stream()
                .filter(it -> !isShifted || it.loses()),
            Stream.ofNullable(ids).flatMap(it -> it.conclude(copies(driver).orElse(null)).stream()))
        .map(
            draft ->
                new Suspicion(
                    draft
                        .with(null, false)
                        .withAdvice(ADVICE.getOrDefault(draft.code(), draft.advice())),
                    draft.remedies().stream()
                        .map(Remedy::policy)
                        .filter(it -> it.onLate() != OnLate.BACKFILL)
                        .sorted(Comparator.comparing(Policy::allowedLateness))
                        .map(
                            it ->
                                it.partitioning().maxAhead() != null
                                    ? new Trial.Change(null, null, true, false)
                                    : Trial.Change.ofLag(it.lag().plus(it.allowedLateness())))
                        .distinct()
                        .toList()))
        .toList();
  }
}
