package io.slackwater.replay;

import io.slackwater.policy.Policy;
import io.slackwater.scenario.NamedPolicy;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one policy did to a tape.
 *
 * @param watermark at the snapshot; null if there is none yet
 * @param windows those that received an event, by start; empty if only totals were asked for
 */
public record Outcome(
    NamedPolicy named,
    Fates totals,
    @Nullable Instant watermark,
    List<WindowOutcome> windows,
    WorstHit worstHit) {
  public Policy policy() {
    return named.policy();
  }
}
