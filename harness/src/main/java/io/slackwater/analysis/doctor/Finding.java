package io.slackwater.analysis.doctor;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is wrong with a stream's time.
 *
 * @param culprits the partitions or feeds at fault, worst first; at most ten
 * @param evidence sentences that the reader can check against the tape
 * @param cure null if no setting helps, and until the remedies have been replayed
 * @param remedies the settings to try, the most fitting first
 */
public record Finding(
    String code,
    Severity severity,
    String message,
    String advice,
    List<String> culprits,
    List<String> evidence,
    Cost cost,
    @Nullable Cure cure,
    @JsonIgnore List<Remedy> remedies) {
  private static final int MOST_CULPRITS = 10;

  Finding(
      String code,
      Severity severity,
      String message,
      String advice,
      List<String> culprits,
      List<String> evidence,
      Cost cost,
      List<Remedy> remedies) {
    this(code, severity, message, advice, culprits, evidence, cost, null, remedies);
  }

  Finding with(@Nullable Cure found) {
    List<String> named = culprits.stream().limit(MOST_CULPRITS).toList();
    return new Finding(code, severity, message, advice, named, evidence, cost, found, List.of());
  }

  /** The last two fail the check. */
  public enum Severity {
    INFO,
    WARNING,
    ERROR
  }
}
