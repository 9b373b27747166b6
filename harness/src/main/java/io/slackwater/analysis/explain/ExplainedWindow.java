package io.slackwater.analysis.explain;

import io.slackwater.event.Event;
import io.slackwater.freshness.FeedStatus;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.TapeSummary;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that a replay showed of the subject, at the snapshot.
 *
 * @param event null if a window is in question
 * @param watermark the one that decides the window; null if there is none yet
 * @param holder the partition that the watermark waits for
 * @param feed null if the tape has no arrival times
 */
record ExplainedWindow(
    Experiment experiment,
    TapeSummary tape,
    @Nullable Event event,
    WindowHistory window,
    @Nullable Instant watermark,
    @Nullable String holder,
    @Nullable FeedStatus feed) {
  /** How far short of a window's end the shown watermark may be when it closes; −1, 0 or 1 ms. */
  long closesEarlyByMillis() {
    return 1L - experiment.rules().trailMillis(experiment.policy().clock());
  }

  Wording words() {
    return new Wording(window.start());
  }

  /** {@code window 00:00:24–00:00:36 of key a}. */
  String name(Instant start, Instant end) {
    String key = window.key();
    return (experiment.windows().merges() ? "session " : "window ")
        + words().window(start, end)
        + (key == null || key.isEmpty() ? "" : " of key " + Wording.name(key));
  }
}
