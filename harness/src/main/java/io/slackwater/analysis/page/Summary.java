package io.slackwater.analysis.page;

import io.slackwater.analysis.Conclusion;
import io.slackwater.analysis.Losses;
import io.slackwater.analysis.compare.Comparison;
import io.slackwater.analysis.tuning.Tuning;
import io.slackwater.finding.Finding;
import io.slackwater.replay.TapeSummary;
import java.util.ArrayList;
import java.util.List;

/**
 * The conclusion, and how far to trust it.
 *
 * @param reasons the rest of a conclusion that has several sentences
 * @param checks what was done to confirm it
 */
record Summary(String headline, List<String> reasons, List<String> warnings, List<String> checks) {
  static Summary of(Comparison comparison, List<String> doubts) {
    var warnings = new ArrayList<>(doubts);
    warnings.addAll(comparison.warnings());
    comparison.findings().stream()
        .filter(it -> it.severity() != Finding.Severity.INFO)
        .map(Finding::sentences)
        .forEach(warnings::add);
    var checks = new ArrayList<String>();
    if (comparison.budget() != null) {
      (comparison.withinBudget() ? checks : warnings).add(comparison.budget().verdict().headline());
    }
    return of(comparison.conclusion(), comparison.tape(), warnings, checks);
  }

  static Summary of(Tuning tuning) {
    var warnings = new ArrayList<>(tuning.warnings());
    var checks = new ArrayList<>(tuning.grounds());
    Tuning.Confirmation confirmation = tuning.confirmation();
    if (confirmation != null && confirmation.disagreement() != null) {
      warnings.add(0, confirmation.disagreement());
    } else if (confirmation != null) {
      checks.add(confirmation.sentence());
    }
    Tuning.Holdout holdout = tuning.holdout();
    if (holdout != null) {
      checks.add(holdout.sentence());
    }
    return of(tuning.conclusion(), tuning.tape(), warnings, checks);
  }

  private static Summary of(
      Conclusion conclusion, TapeSummary tape, List<String> warnings, List<String> checks) {
    if (tape.truncated()) {
      warnings.add(0, Losses.truncated("The tape"));
    }
    return new Summary(conclusion.headline(), conclusion.reasons(), warnings, checks);
  }
}
