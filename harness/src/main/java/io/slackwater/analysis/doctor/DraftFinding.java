package io.slackwater.analysis.doctor;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A finding whose cure is still to be measured.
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

  Finding with(@Nullable Cure cure) {
    return new Finding(
        code,
        severity,
        message,
        advice,
        culprits.stream().limit(FaultTally.MOST_NAMED).toList(),
        evidence,
        cost,
        cure);
  }
}
