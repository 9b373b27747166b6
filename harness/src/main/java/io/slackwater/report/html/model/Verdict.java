package io.slackwater.report.html.model;

import io.slackwater.analysis.Conclusion;
import io.slackwater.analysis.Stall;
import io.slackwater.analysis.compare.Comparison;
import io.slackwater.analysis.tuning.Tuning;
import java.util.ArrayList;
import java.util.List;

/**
 * The conclusion, and how far to trust it.
 *
 * @param reasons the rest of a conclusion that has several sentences
 * @param checks what was done to confirm it
 */
record Verdict(String headline, List<String> reasons, List<String> warnings, List<String> checks) {
  static Verdict of(Comparison comparison, List<String> doubts) {
    var warnings = new ArrayList<>(doubts);
    warnings.addAll(comparison.warnings());
    comparison.firstStall().map(Stall::message).ifPresent(warnings::add);
    var checks = new ArrayList<String>();
    if (comparison.budget() != null) {
      (comparison.withinBudget() ? checks : warnings).add(comparison.budget().verdict().headline());
    }
    return of(comparison.conclusion(), warnings, checks);
  }

  static Verdict of(Tuning tuning) {
    var warnings = new ArrayList<>(tuning.warnings());
    var checks = new ArrayList<String>();
    Tuning.Confirmation confirmation = tuning.confirmation();
    if (confirmation != null && confirmation.disagreement() != null) {
      warnings.add(0, confirmation.disagreement());
    } else if (confirmation != null) {
      checks.add(confirmation.sentence());
    }
    Tuning.Holdout holdout = tuning.holdout();
    if (holdout != null) {
      (holdout.meetsTarget() ? checks : warnings).add(holdout.sentence());
    }
    return of(tuning.conclusion(), warnings, checks);
  }

  private static Verdict of(Conclusion conclusion, List<String> warnings, List<String> checks) {
    return new Verdict(conclusion.headline(), conclusion.reasons(), warnings, checks);
  }
}
