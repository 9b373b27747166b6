package io.slackwater.analysis.doctor;

import io.slackwater.replay.Basis;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is wrong with a stream.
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

  /** Whether a lag tuned on this tape answers to the fault, given how many events it may miss. */
  public boolean distortsTuning(long spareEvents, Basis basis) {
    return switch (code) {
      case "duplicate-ids", "stalled-partition" -> false;
      case "no-arrival-clock" -> severity != Severity.INFO;
      case "missing-value" ->
          severity != Severity.INFO && basis.byValue() && cost.events() > spareEvents;
      default -> severity == Severity.ERROR && cost.events() > spareEvents;
    };
  }
}
