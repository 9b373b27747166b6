package io.slackwater.analysis.rows;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.slackwater.analysis.backlog.CatchUpAdvice;
import io.slackwater.analysis.backlog.CatchUpLoss;
import io.slackwater.finding.Finding;
import io.slackwater.rows.Exposure;
import io.slackwater.rows.Trial;
import io.slackwater.tape.backlog.CatchUp;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Judges what a backlog does to a user's job, and tries the cure. */
final class RowBacklog {
  private final RowTrials trials;
  private final CatchUp catchUp;
  private final List<Exposure> exposures;

  RowBacklog(RowTrials trials, CatchUp catchUp) {
    this.trials = trials;
    this.catchUp = catchUp;
    this.exposures =
        trials.job().facts().usesWatermark() ? trials.job().exposures(catchUp) : List.of();
  }

  /** Whether the job is exposed, on tapes that are long enough to show it. */
  boolean isWorthTrying() {
    return exposures.stream().anyMatch(it -> it.isExposed() && it.exceedsAFetch());
  }

  /** {@code policy} has been run as a backlog. */
  String sentence(PolicyRows policy) {
    return requireNonNull(policy.catchUp()).sentence(exposures);
  }

  /** Likewise. */
  Optional<Finding> finding(PolicyRows policy) {
    return CatchUpLoss.of(
        requireNonNull(policy.catchUp()),
        exposures,
        trials.target(),
        () -> {
          PolicyRows cured = trials.with(catchUp, remedies()).run(policy.trial().lag());
          return Optional.of(
                  new CatchUpLoss.Tried(
                      String.join(". ", changes()),
                      requireNonNull(cured.catchUp()),
                      JobDoctor.counts(requireNonNull(policy.backlog())),
                      JobDoctor.counts(requireNonNull(cured.backlog()))))
              .filter(it -> cured.blocker().isEmpty());
        });
  }

  /** Trials under the settings that make a backlog safe. {@code written} has been run as one. */
  RowTrials safe(PolicyRows written) {
    return trials.with(catchUp.withMaxDrift(driftFor(written)), remedies());
  }

  CatchUpAdvice advice(PolicyRows written, PolicyRows chosen) {
    return CatchUpAdvice.of(
        exposures,
        driftFor(written),
        requireNonNull(written.catchUp()),
        requireNonNull(
            trials
                .with(catchUp.withMaxDrift(null), remedies())
                .run(chosen.trial().lag())
                .catchUp()),
        requireNonNull(chosen.catchUp()));
  }

  /** What ends each exposure, in the job's own terms. */
  List<String> changes() {
    return exposures.stream()
        .filter(Exposure::isExposed)
        .flatMap(it -> JobSpelling.of(trials.job().terms(), it))
        .distinct()
        .toList();
  }

  /** The least idle timeout that survives on these tapes; zero if they are too short to say. */
  Duration leastIdleTimeout() {
    return exposures.stream()
        .filter(Exposure::exceedsAFetch)
        .map(Exposure::turn)
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }

  private Duration driftFor(PolicyRows written) {
    return Objects.requireNonNullElse(
        catchUp.maxDrift(), CatchUpAdvice.driftFor(requireNonNull(written.catchUp()).course()));
  }

  private Map<String, Trial.Change> remedies() {
    return exposures.stream()
        .filter(Exposure::isExposed)
        .collect(toMap(Exposure::table, Exposure::remedy, (one, other) -> one));
  }
}
