package io.slackwater.analysis.page;

import io.slackwater.analysis.Comparison;
import io.slackwater.analysis.Stall;
import io.slackwater.analysis.tuning.Tuning;
import io.slackwater.message.Words;
import io.slackwater.time.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The conclusion, and how far to trust it.
 *
 * @param reasons the rest of a conclusion that has several sentences
 * @param checks what was done to confirm it
 */
record Verdict(String headline, List<String> reasons, List<String> warnings, List<String> checks) {

  static Verdict of(Comparison comparison, List<String> doubts) {
    var warnings = new ArrayList<>(doubts);
    comparison.policies().stream()
        .map(Comparison.Entry::stall)
        .filter(Objects::nonNull)
        .map(Stall::message)
        .findFirst()
        .ifPresent(warnings::add);
    var checks = new ArrayList<String>();
    if (comparison.budget() != null) {
      (comparison.withinBudget() ? checks : warnings).add(comparison.budget().verdict());
    }
    return split(comparison.conclusion(), warnings, checks);
  }

  static Verdict of(Tuning tuning) {
    var warnings = new ArrayList<>(tuning.warnings());
    var checks = new ArrayList<String>();
    Tuning.Confirmation confirmation = tuning.confirmation();
    if (confirmation != null && confirmation.disagreement() != null) {
      warnings.add(0, confirmation.disagreement());
    } else if (confirmation != null) {
      checks.add(
          "Real Flink gave the same counts on %s %s."
              .formatted(
                  confirmation.wholeTape() ? "all" : "the first",
                  Words.count(confirmation.events(), "event")));
    }
    Tuning.Holdout holdout = tuning.holdout();
    if (holdout != null) {
      (holdout.meetsTarget() ? checks : warnings)
          .add(
              "A lag of %s, chosen on the first 70%% of the tape, accepts %s of the rest, which %s the target."
                  .formatted(
                      Durations.format(holdout.lagMs()),
                      Words.percent(holdout.accepted(), holdout.received()),
                      holdout.meetsTarget() ? "meets" : "misses"));
    }
    return split(tuning.conclusion(), warnings, checks);
  }

  private static Verdict split(String conclusion, List<String> warnings, List<String> checks) {
    List<String> sentences = List.of(conclusion.split("(?<=\\.) (?=\\p{Lu})", 2));
    return new Verdict(sentences.get(0), sentences.subList(1, sentences.size()), warnings, checks);
  }
}
