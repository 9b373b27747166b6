package io.slackwater.replay;

import io.slackwater.policy.Policy;
import io.slackwater.policy.Share;
import io.slackwater.scenario.NamedPolicy;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one policy did to a tape.
 *
 * @param lagMillis the mean, if the lag tunes itself
 * @param watermark at the snapshot; null if there is none yet
 * @param windows those that received an event, by start; empty if only totals were asked for
 * @param value null if the tape has no value field
 * @param each the worst parts by the experiment's basis; empty unless it names a kind of part
 */
public record Outcome(
    NamedPolicy named,
    long lagMillis,
    Fates totals,
    @Nullable ValueFates value,
    @Nullable Instant watermark,
    List<WindowOutcome> windows,
    WorstHit worstHit,
    List<PartAmounts.Part> each) {
  public Policy policy() {
    return named.policy();
  }

  /** Whether the stream, or any one part of it that the basis names, loses more than this share. */
  public boolean losesMoreThan(Share most, Basis basis) {
    if (basis.each() != null) {
      return each.stream().anyMatch(part -> most.isPassedBy(part.lost(), part.received()));
    }
    return (basis.byValue() && value != null)
        ? most.isPassedBy(value.absoluteLost(), value.absoluteReceived())
        : totals.lost() > most.mostOf(totals.received());
  }
}
