package io.slackwater.analysis.explain;

import io.slackwater.analysis.PolicyView;
import io.slackwater.analysis.Stall;
import io.slackwater.event.Event;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Words;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Playback;
import io.slackwater.replay.Publication;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.Trace;
import io.slackwater.replay.Tracer;
import io.slackwater.tape.Layout;
import io.slackwater.time.Instants;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.jspecify.annotations.Nullable;

/** Replays a tape to tell why one event met its fate, and what became of its window. */
public final class Explainer {
  private final TapeDriver tape;
  private final Tracer tracer;
  private final Experiment experiment;
  private final @Nullable Playback sessions;

  private Explainer(Engine engine, TapeDriver tape, Experiment experiment) {
    this.tape = tape;
    this.experiment = experiment;
    this.tracer = engine.tracer(tape, experiment);
    this.sessions = tracer.playback();
  }

  /** Explains the subject under the experiment's first policy. */
  public static Explanation explain(
      Engine engine, TapeDriver tape, Experiment experiment, Subject subject) {
    if (subject instanceof Subject.WindowAt at) {
      var explainer = new Explainer(engine, tape, experiment);
      return explainer.tell(explainer.followWindow(at), null, 0);
    }
    EventSearch.Found found =
        subject instanceof Subject.ById named
            ? EventSearch.byId(tape, experiment, named.id())
            : EventSearch.byLine(tape, experiment, ((Subject.ByLine) subject).line());
    var explainer = new Explainer(engine, tape, experiment);
    return explainer.tell(explainer.followEvent(found.event()), found.event(), found.matches());
  }

  private Function<Layout, Follower> followEvent(Event event) {
    long millis = event.eventTimeMillis();
    if (sessions != null) {
      var results = SessionFollower.KeyResults.of(sessions, event.key());
      return layout -> new SessionFollower(experiment, results, millis, event);
    }
    TimeWindow earliest = windowsOf(millis).get(0);
    return layout -> new FixedFollower(experiment.policy(), layout, earliest, event.key(), event);
  }

  private Function<Layout, Follower> followWindow(Subject.WindowAt at) {
    if (sessions != null) {
      var results = SessionFollower.KeyResults.spanning(sessions, at.millis(), at.key());
      return layout -> new SessionFollower(experiment, results, at.millis(), null);
    }
    List<TimeWindow> windows = windowsOf(at.millis());
    return layout ->
        new FixedFollower(
            experiment.policy(), layout, windows.get(windows.size() - 1), at.key(), null);
  }

  private List<TimeWindow> windowsOf(long millis) {
    List<TimeWindow> windows =
        experiment.windows().windowsOf(millis).stream()
            .filter(window -> window.getStart() >= experiment.rules().earliestStartMillis())
            .toList();
    if (windows.isEmpty()) {
      throw new BadInputException(
          "Under these windows and rules, no window holds " + Instants.iso(millis) + ".");
    }
    return windows;
  }

  private Explanation tell(
      Function<Layout, Follower> followers, @Nullable Event event, long matches) {
    Tracer.Traced<SubjectTrace> run =
        tape.await(
            tracer.trace(
                layout ->
                    new SubjectTrace(followers.apply(layout), experiment.freshness(), event)));
    SubjectTrace trace = run.trace();
    ExplainedWindow explained = explained(run, event);
    Trace.Step step = trace.step();
    List<Trace.Placement> placements = step == null ? List.of() : step.placements();
    Trace.Placement worst = placements.isEmpty() ? null : placements.get(0);
    Trace.Rise closing = explained.window().closing();
    return new Explanation(
        "slackwater.explain/1",
        tape.summary(),
        experiment.rules(),
        PolicyView.of(experiment.policies().get(0), run.end().lagMillis()),
        Stall.find(
            tape.summary(), experiment, experiment.policy(), trace.totals(), run.end().watermark()),
        Explanation.EventView.of(event),
        worst == null ? null : worst.fate(),
        step != null && step.isPartlyLate(),
        worst == null ? null : Long.valueOf(worst.neededLagMillis()),
        step == null ? explained.watermark() : step.watermark(),
        Explanation.EventView.of(
            step != null ? step.mover() : closing == null ? null : closing.mover()),
        placements.stream().map(Explanation.PlacementView::of).toList(),
        Explanation.WindowView.of(explained),
        step == null ? List.of() : story(step, trace.follower().caused(), matches),
        WindowStory.of(explained),
        TimeState.of(explained));
  }

  private ExplainedWindow explained(Tracer.Traced<SubjectTrace> run, @Nullable Event event) {
    SubjectTrace trace = run.trace();
    Trace.End end = run.end();
    WindowHistory window = trace.follower().history();
    Instant snapshot = tape.summary().snapshot();
    boolean apart = !window.task().isEmpty();
    return new ExplainedWindow(
        experiment,
        tape.summary(),
        event,
        window,
        apart ? trace.watermarkOf(window.task()) : end.watermark(),
        apart ? window.task() : end.holder(),
        snapshot == null ? null : trace.feedAt(snapshot.toEpochMilli()));
  }

  private List<String> story(Trace.Step step, List<Publication> caused, long matches) {
    var story = new ArrayList<>(Story.of(experiment, step, caused));
    if (matches > 1) {
      story.add(
          "It is the first of %s that match. --event ID or --line N may single out another."
              .formatted(Words.count(matches, "event")));
    }
    return story;
  }
}
