package io.slackwater.analysis.doctor;

import static java.util.Objects.requireNonNull;

import io.slackwater.finding.Cure;
import io.slackwater.message.BadInputException;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Fates;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.WindowOutcome;
import io.slackwater.time.Durations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Replays every remedy beside the policy as it stands, in one run, and picks those that work. */
final class RemedyReplay {
  private final Map<Policy, Outcome> outcomes = new HashMap<>();
  private final Policy baseline;

  private RemedyReplay(Policy baseline, List<Outcome> replayed) {
    this.baseline = baseline;
    replayed.forEach(outcome -> outcomes.put(outcome.policy(), outcome));
  }

  static CompletableFuture<RemedyReplay> of(
      Engine engine,
      TapeDriver tape,
      Experiment experiment,
      List<DraftFinding> drafts,
      boolean fewWindows) {
    List<Remedy> remedies = drafts.stream().flatMap(each -> each.remedies().stream()).toList();
    List<Policy> policies =
        Stream.concat(Stream.of(experiment.policy()), remedies.stream().map(Remedy::policy))
            .filter(policy -> isPossible(experiment, policy))
            .distinct()
            .toList();
    boolean totalsOnly = !fewWindows || remedies.stream().noneMatch(Remedy::hastens);
    CompletableFuture<List<Outcome>> replayed =
        policies.size() > 1
            ? engine.compare(tape, experiment.withPolicies(policies).withTotalsOnly(totalsOnly))
            : CompletableFuture.completedFuture(List.of());
    return replayed.thenApply(outcomes -> new RemedyReplay(experiment.policy(), outcomes));
  }

  /** The finding's remedies that helped, in their order. */
  Map<Policy, Cure> cures(DraftFinding finding) {
    var cures = new LinkedHashMap<Policy, Cure>();
    for (Remedy remedy : finding.remedies()) {
      Outcome outcome = outcomes.get(remedy.policy());
      if (outcome != null && !remedy.policy().equals(baseline)) {
        Cure.Counts before = counts(requireNonNull(outcomes.get(baseline)));
        Cure.Counts after = counts(outcome);
        if (remedy.hastens()
            ? isSooner(before, after)
            : losesNoMore(before, after, outcome.totals().received())
                && (!finding.loses() || after.lost() < before.lost())) {
          cures.put(
              remedy.policy(),
              new Cure(remedy.setting(), effect(before, after, remedy.hastens()), before, after));
        }
      }
    }
    return cures;
  }

  private static boolean isSooner(Cure.Counts before, Cure.Counts after) {
    // Without waits to compare, a stall that ended by itself leaves no trace in the counts.
    return after.pending() < before.pending()
        || before.longestWaitMs() == null
        || (after.longestWaitMs() != null && after.longestWaitMs() < before.longestWaitMs());
  }

  /** A stream that publishes nothing loses nothing, but that is no cure. */
  private static boolean losesNoMore(Cure.Counts before, Cure.Counts after, long received) {
    boolean stalls = 2 * after.pending() > received && after.pending() > before.pending();
    return after.lost() <= before.lost() && !stalls;
  }

  private static String effect(Cure.Counts before, Cure.Counts after, boolean showsWait) {
    var changes = new ArrayList<String>();
    changes.add(Cure.change("lost events", before.lost(), after.lost()));
    changes.add(Cure.change("pending events", before.pending(), after.pending()));
    if (showsWait
        && before.longestWaitMs() != null
        && after.longestWaitMs() != null
        && after.longestWaitMs() < before.longestWaitMs()) {
      changes.add(
          Cure.change(
              "the longest wait",
              Durations.roughly(before.longestWaitMs()),
              Durations.roughly(after.longestWaitMs())));
    }
    return "In a replay, " + String.join("; ", changes) + ".";
  }

  private static Cure.Counts counts(Outcome outcome) {
    Fates totals = outcome.totals();
    Long longestWait =
        outcome.windows().stream()
            .map(WindowOutcome::waitMs)
            .filter(Objects::nonNull)
            .max(Comparator.naturalOrder())
            .orElse(null);
    return new Cure.Counts(totals.lost(), totals.late(), totals.pending(), longestWait);
  }

  private static boolean isPossible(Experiment experiment, Policy policy) {
    try {
      experiment.withPolicies(List.of(policy));
      return true;
    } catch (BadInputException refusedByTheRules) {
      return false;
    }
  }
}
