package io.slackwater.analysis;

import io.slackwater.replay.Experiment;
import io.slackwater.replay.Fates;
import io.slackwater.replay.LateEvent;
import io.slackwater.replay.OpenWindow;
import io.slackwater.replay.Playback;
import io.slackwater.replay.Publication;
import io.slackwater.replay.Rules;
import io.slackwater.replay.TapeSummary;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code replay} found. */
public record Replay(
    String schema,
    TapeSummary tape,
    String window,
    Rules rules,
    PolicyView policy,
    Fates totals,
    @Nullable Instant watermark,
    @Nullable Stall stall,
    List<Publication> results,
    List<LateEvent> late,
    List<OpenWindow> open)
    implements Document {
  public static Replay of(Experiment experiment, TapeSummary tape, Playback playback) {
    return new Replay(
        "slackwater.replay/1",
        tape,
        experiment.windows().description(),
        experiment.rules(),
        PolicyView.of(experiment.policies().get(0), playback.lagMillis()),
        playback.totals(),
        playback.watermark(),
        Stall.find(tape, experiment, experiment.policy(), playback.totals(), playback.watermark()),
        playback.results(),
        playback.late(),
        playback.open());
  }
}
