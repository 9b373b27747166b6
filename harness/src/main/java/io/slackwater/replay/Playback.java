package io.slackwater.replay;

import io.slackwater.event.Role;
import io.slackwater.tape.Layout;
import io.slackwater.window.Totals;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One policy's replay, step by step.
 *
 * @param lagMillis the mean, if the lag tunes itself
 * @param watermark at the snapshot; null if there is none yet
 * @param results in order of publication, then end, then key
 * @param late in order of arrival
 */
public record Playback(
    long lagMillis,
    Fates totals,
    @Nullable Instant watermark,
    List<Publication> results,
    List<LateEvent> late,
    List<OpenWindow> open) {
  /** A sum as documents show it: null where the tape has no values to add. */
  public static @Nullable BigDecimal sumOf(Totals totals, Layout layout) {
    return layout.has(Role.VALUE) ? totals.sum().stripTrailingZeros() : null;
  }
}
