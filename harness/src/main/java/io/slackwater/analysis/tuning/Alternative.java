package io.slackwater.analysis.tuning;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.slackwater.analysis.PolicyView;
import io.slackwater.policy.OnLate;
import io.slackwater.policy.Policy;
import io.slackwater.policy.Share;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Fates;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.ValueFates;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * A way to complete results: a fixed lag, one that tunes itself, allowed lateness or backfill.
 *
 * @param lagMs with {@code auto}, the mean
 * @param revisions how many results are published again
 */
public record Alternative(
    long lagMs,
    @JsonInclude(JsonInclude.Include.NON_NULL) PolicyView.@Nullable Auto auto,
    long allowedLatenessMs,
    OnLate onLate,
    long backfillForMs,
    long accepted,
    long lost,
    long revisions,
    @Nullable ValueFates value) {
  /** A wait is long if it is at least this, and several times the short lag. */
  private static final long LONG_MILLIS = 10_000;

  private static final int TIMES_SHORTER = 4;

  static Alternative of(Outcome outcome) {
    Policy policy = outcome.policy();
    Fates totals = outcome.totals();
    return new Alternative(
        outcome.lagMillis(),
        PolicyView.Auto.of(policy),
        policy.allowedLateness().toMillis(),
        policy.onLate(),
        policy.backfillFor().toMillis(),
        totals.accepted(),
        totals.lost(),
        totals.revisions(),
        outcome.value());
  }

  static boolean isLong(long neededLagMillis, Goal goal) {
    return neededLagMillis >= LONG_MILLIS || neededLagMillis > goal.longestLagMillis();
  }

  /** The policies that reach the goal in the end with a short lag, where the rules allow any. */
  static List<Policy> withShortLag(
      Experiment experiment, Goal goal, Search search, long neededLagMillis) {
    LagCurve curve = search.exactCurve();
    // For sessions each takes several more Flink jobs.
    if (neededLagMillis == 0
        || !experiment.rules().takesLateEvents()
        || (curve == null && !isLong(neededLagMillis, goal))) {
      return List.of();
    }
    Policy base =
        experiment.policy().withLag(Duration.ofMillis(shortLag(goal, curve, neededLagMillis)));
    long reachMillis =
        RoundFigures.atOrAbove(search.leastLateness(base.lag().toMillis(), goal.endTarget()));
    Duration reach = Duration.ofMillis(Math.min(reachMillis, Durations.LONGEST.toMillis()));
    Policy correcting =
        base.withAllowedLateness(reach)
            .withOnLate(base.onLate() == OnLate.BACKFILL ? OnLate.SIDE_OUTPUT : base.onLate());
    return experiment.windows().merges()
        ? List.of(correcting)
        : List.of(
            correcting,
            base.withOnLate(OnLate.BACKFILL)
                .withBackfillFor(ObjectUtils.max(base.backfillFor(), reach)));
  }

  /**
   * The one that loses least, of those that the user's engine can run: only Slackwater's own job
   * has backfill. That wins a tie, as it also takes events later than the tape's.
   */
  static Optional<Alternative> toOffer(List<Alternative> cures, Experiment experiment) {
    boolean canBackfill =
        !experiment.readers().sparesHold() || experiment.policy().onLate() == OnLate.BACKFILL;
    return cures.stream()
        .filter(cure -> canBackfill || cure.onLate() != OnLate.BACKFILL)
        .min(
            Comparator.comparingLong(Alternative::lost)
                .thenComparing(cure -> cure.onLate() != OnLate.BACKFILL));
  }

  /** As flags. */
  public String setting() {
    boolean backfills = onLate == OnLate.BACKFILL;
    return "--lag "
        + (auto == null
            ? Durations.format(lagMs)
            : "auto --target %s --max-lag %s"
                .formatted(auto.target(), Durations.format(auto.maxLagMs())))
        + (allowedLatenessMs == 0
            ? ""
            : " --allowed-lateness " + Durations.format(allowedLatenessMs))
        + (backfills ? " --on-late backfill" : "")
        + (backfills && backfillForMs != Policy.DEFAULT_BACKFILL_FOR.toMillis()
            ? " --backfill-for " + Durations.format(backfillForMs)
            : "");
  }

  // The user's own, or else one with which most first results are already right.
  private static long shortLag(Goal goal, @Nullable LagCurve curve, long neededLagMillis) {
    Long present = goal.presentLagMillis();
    if (present != null && 2 * present <= neededLagMillis && present <= goal.longestLagMillis()) {
      return present;
    }
    if (neededLagMillis > goal.longestLagMillis()) {
      return goal.longestLagMillis();
    }
    return Stream.of("99%", "95%", "90%")
        .map(
            share ->
                curve == null ? 0 : RoundFigures.atOrAbove(curve.leastLagFor(Share.parse(share))))
        .filter(lag -> TIMES_SHORTER * lag <= neededLagMillis)
        .findFirst()
        .orElse(0L);
  }
}
