package io.slackwater.analysis.compare;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.slackwater.replay.Fates;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.WindowOutcome;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A policy's counts minus the baseline's.
 *
 * @param windows only those that differ, by start; null for sessions, whose bounds differ from
 *     policy to policy, and where only totals were asked for
 */
public record Diff(
    String baseline,
    String policy,
    Change totals,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<WindowChange> windows) {
  /** A difference in counts. */
  public record Change(long accepted, long corrected, long late) {
    public static Change between(Fates from, Fates to) {
      return new Change(
          to.accepted() - from.accepted(),
          to.corrected() - from.corrected(),
          to.late() - from.late());
    }
  }

  /** A difference in one window. */
  public record WindowChange(Instant start, Instant end, long accepted, long corrected, long late) {
    /** How many events meet another fate. */
    public long moved() {
      return (Math.abs(accepted) + Math.abs(corrected) + Math.abs(late)) / 2;
    }
  }

  static Diff of(Outcome baseline, Outcome other, boolean byWindow) {
    return new Diff(
        baseline.named().name(),
        other.named().name(),
        Change.between(baseline.totals(), other.totals()),
        byWindow ? windows(baseline.windows(), other.windows()) : null);
  }

  // Fixed windows receive the same events under every policy, so the lists line up.
  private static List<WindowChange> windows(
      List<WindowOutcome> baseline, List<WindowOutcome> other) {
    return IntStream.range(0, baseline.size())
        .mapToObj(i -> change(baseline.get(i), other.get(i)))
        .filter(change -> change.moved() > 0)
        .toList();
  }

  private static WindowChange change(WindowOutcome from, WindowOutcome to) {
    return new WindowChange(
        from.start(),
        from.end(),
        to.accepted() - from.accepted(),
        to.corrected() - from.corrected(),
        to.late() - from.late());
  }
}
