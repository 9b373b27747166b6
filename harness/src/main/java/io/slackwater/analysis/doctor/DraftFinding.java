package io.slackwater.analysis.doctor;

import io.slackwater.message.Words;
import java.util.List;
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
  private static final int MOST_CULPRITS = 10;

  /** Whether its cost is events lost, which a cure then has to save. */
  boolean loses() {
    return severity == Finding.Severity.ERROR && cost.waitMs() == null;
  }

  /** Where windows overlap, a cure counts pairs of event and window, unlike the cost. */
  Finding with(@Nullable Cure cure, boolean windowsOverlap) {
    List<String> named = culprits.stream().limit(MOST_CULPRITS).toList();
    return new Finding(
        code,
        severity,
        message,
        advice,
        named,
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
