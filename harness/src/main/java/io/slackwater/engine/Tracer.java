package io.slackwater.engine;

import io.slackwater.engine.flink.FlinkEngine;
import io.slackwater.engine.flink.SessionTrace;
import io.slackwater.engine.sweep.SweepTrace;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Playback;
import io.slackwater.replay.Survey;
import io.slackwater.replay.Surveyed;
import io.slackwater.replay.Trace;
import io.slackwater.tape.Layout;
import io.slackwater.tape.Tape;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Traces one policy event by event, whatever the kind of window. */
public final class Tracer {
  private Tracer() {}

  /** The trace that heard the whole tape, and how things stood at the snapshot. */
  public record Traced<T extends Trace>(T trace, Trace.End end) {}

  /**
   * Runs the experiment's first policy. The tape may start again (see {@link Tape#play}), so {@code
   * traces} must make a fresh trace each time. For sessions, the fates come from a Flink job.
   */
  public static <T extends Trace> Surveyed<Traced<T>> trace(
      Tape tape, Experiment experiment, Function<Layout, T> traces) {
    return trace(tape, experiment, sessionsOf(tape, experiment), traces);
  }

  /** The Flink replay that a trace of sessions retells; null for other windows. */
  public static @Nullable Playback sessionsOf(Tape tape, Experiment experiment) {
    return experiment.windows().merges()
        ? FlinkEngine.embedded(1).replay(tape, experiment).value()
        : null;
  }

  /** Traces with what {@link #sessionsOf} gave, so that several traces can share one Flink job. */
  public static <T extends Trace> Surveyed<Traced<T>> trace(
      Tape tape, Experiment experiment, @Nullable Playback sessions, Function<Layout, T> traces) {
    return Survey.play(
        tape,
        Tape.Ids.KEEP,
        experiment,
        survey -> {
          T trace = traces.apply(survey.layout());
          return new Traced<>(
              trace,
              sessions == null
                  ? SweepTrace.run(survey, experiment, trace)
                  : new SessionTrace(experiment, sessions).run(survey, trace));
        });
  }
}
