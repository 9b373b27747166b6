package io.slackwater.report.html.model;

import io.slackwater.engine.Tracer;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Playback;
import io.slackwater.replay.TapeSummary;
import io.slackwater.replay.Trace;
import io.slackwater.tape.Layout;
import io.slackwater.tape.Tape;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One policy's passes over the tape: one to scout, if that is needed, and one to film. */
final class Passes {
  private final Tape tape;
  private final Experiment experiment;
  private final long events;
  private final boolean corrects;
  private final @Nullable Playback sessions;
  private @Nullable ExcerptFinder scout;

  /** All who listen to the second pass. */
  record Take(CorrectionLog ledger, BallSample cast, TrackRecorder camera, Plotter plotter)
      implements Trace {
    @Override
    public void met(Step step) {
      ledger.met(step);
      camera.met(step);
      plotter.met(step);
    }

    @Override
    public void rose(Rise rise) {
      ledger.rose(rise);
      camera.rose(rise);
      plotter.rose(rise);
    }
  }

  Passes(Tape tape, Experiment all, TapeSummary summary, ListedPolicy contender) {
    this.tape = tape;
    this.experiment = contender.alone(all);
    this.events = summary.events();
    this.corrects = contender.corrects();
    this.sessions = Tracer.sessionsOf(tape, experiment);
  }

  ExcerptFinder scout() {
    if (scout == null) {
      scout = trace(layout -> new ExcerptFinder(experiment.windows()));
    }
    return scout;
  }

  Take film(ExcerptRange stretch, Supplier<BallSample> casts) {
    Function<Layout, CorrectionLog> ledgers = ledgers(stretch);
    return trace(
        layout -> {
          CorrectionLog ledger = ledgers.apply(layout);
          BallSample cast = casts.get();
          var camera = new TrackRecorder(experiment, stretch, cast, ledger);
          return new Take(ledger, cast, camera, new Plotter(events, stretch.lane()));
        });
  }

  private Function<Layout, CorrectionLog> ledgers(ExcerptRange stretch) {
    if (sessions != null) {
      CorrectionLog ledger = new CorrectionLog.OfPlayback(sessions);
      return layout -> ledger;
    }
    if (!corrects) {
      return layout ->
          new CorrectionLog.OfSomeAccounts(experiment.policy(), layout, (step, window) -> false);
    }
    Set<CorrectionLog.Account> corrected = scout().corrected();
    return layout ->
        new CorrectionLog.OfSomeAccounts(
            experiment.policy(),
            layout,
            (step, window) ->
                stretch.holds(step, window)
                    || corrected.contains(
                        new CorrectionLog.Account(
                            step.lane(), step.event().key(), window.endMillis())));
  }

  private <T extends Trace> T trace(Function<Layout, T> traces) {
    return Tracer.trace(tape, experiment, sessions, traces).value().trace();
  }
}
