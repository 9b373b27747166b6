package io.slackwater.analysis.doctor;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is wrong with a stream's time.
 *
 * @param culprits the partitions or feeds at fault, worst first; at most ten
 * @param evidence sentences that the reader can check against the tape
 * @param cure null if no setting helps
 */
public record Finding(
    String code,
    Severity severity,
    String message,
    String advice,
    List<String> culprits,
    List<String> evidence,
    Cost cost,
    @Nullable Cure cure) {

  /** The last two fail the check. */
  public enum Severity {
    INFO,
    WARNING,
    ERROR
  }
}
