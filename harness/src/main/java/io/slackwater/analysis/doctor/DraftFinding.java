package io.slackwater.analysis.doctor;

import io.slackwater.finding.Cost;
import io.slackwater.finding.Cure;
import io.slackwater.finding.Finding;
import io.slackwater.finding.Verdict;
import io.slackwater.message.Words;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A finding whose cure has yet to be tried.
 *
 * @param remedies the settings to try, the most fitting first
 */
record DraftFinding(
    String code,
    Finding.Severity severity,
    String message,
    String advice,
    List<String> culprits,
    List<String> evidence,
    Cost cost,
    List<Remedy> remedies) {
  static DraftFinding of(Finding found, List<Remedy> remedies) {
    return new DraftFinding(
        found.code(),
        found.severity(),
        found.message(),
        found.advice(),
        found.culprits(),
        found.evidence(),
        found.cost(),
        remedies);
  }

  DraftFinding withRemedies(UnaryOperator<Remedy> change) {
    return new DraftFinding(
        code,
        severity,
        message,
        advice,
        culprits,
        evidence,
        cost,
        remedies.stream().map(change).toList());
  }

  /** Whether its cost is events lost, which a cure then has to save. */
  boolean loses() {
    return severity == Finding.Severity.ERROR
        && cost.waitMs() == null
        && !Verdict.BLOCKING.contains(code);
  }

  /** Where windows overlap, a cure counts pairs of event and window, unlike the cost. */
  Finding with(@Nullable Cure cure, boolean windowsOverlap) {

    return new Finding(
        code,
        severity,
        message,
        advice,
        culprits,
        evidence,
        cure != null && loses() && !windowsOverlap ? savedBy(cure) : cost,
        cure);
  }

  private Cost savedBy(Cure cure) {
    long saved = cure.before().lost() - cure.after().lost();
    if (saved < cost.events()) {
      return new Cost(
          "%s lost as late that the cure would save. Another %s would still be lost."
              .formatted(Phrases.eventsAre(saved), Words.number(cost.events() - saved)),
          saved,
          null);
    }
    return saved == cost.events()
        ? cost
        : new Cost(
            cost.text() + " The cure also saves " + Words.number(saved - cost.events()) + " more.",
            cost.events(),
            null);
  }
}
