package io.slackwater.replay;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One window under one policy, summed over keys.
 *
 * @param published the sum of its latest published counts; null while it is open
 * @param waitMs from its end to its closing, on the arrival clock; null if it published nothing on
 *     closing, or the tape has no arrival times
 * @param sessionKeys the first few keys that had a session with these bounds; none for other
 *     windows
 */
public record WindowOutcome(
    Instant start,
    Instant end,
    long received,
    long accepted,
    long corrected,
    long late,
    @Nullable Long published,
    WindowStatus status,
    @Nullable Long waitMs,
    @JsonIgnore List<String> sessionKeys) {
  public static final Comparator<WindowOutcome> IN_TIME_ORDER =
      Comparator.comparing(WindowOutcome::start).thenComparing(WindowOutcome::end);
}
