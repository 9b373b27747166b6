package io.slackwater.analysis.page;

import io.slackwater.replay.Experiment;
import io.slackwater.replay.Playback;
import io.slackwater.replay.TapeSummary;
import io.slackwater.replay.Trace;
import io.slackwater.replay.Tracer;
import io.slackwater.replay.flink.FlinkEngine;
import io.slackwater.tape.Layout;
import io.slackwater.tape.Tape;
import io.slackwater.window.WindowKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Traces a few policies event by event, over one shared excerpt. */
record Replays(Excerpt excerpt, List<PolicyReplay> policies) {

  static Replays of(Tape tape, Experiment experiment, TapeSummary summary, Lineup lineup) {
    Contender harshest = lineup.harshest();
    Scout scout = scout(tape, harshest.alone(experiment));
    Stretch stretch = scout.stretch(harshest);
    var studio = new Studio(tape, experiment, summary.events(), stretch);
    Take first = studio.film(harshest, scout.corrected(), () -> Cast.sampling(stretch));

    var policies = new ArrayList<PolicyReplay>();
    for (Contender each : lineup.all()) {
      Take take =
          each.place() == harshest.place()
              ? first
              : studio.film(each, correctedUnder(each, tape, experiment), first.cast()::again);
      policies.add(
          new PolicyReplay(
              each.place(), take.plotter().plot(), take.camera().track(), take.ledger().extract()));
    }
    return new Replays(
        new Excerpt(
            note(stretch, first.cast(), experiment.windows(), harshest.name()),
            first.cast().drops().stream().map(Drop::arrival).toList()),
        policies);
  }

  private static Scout scout(Tape tape, Experiment experiment) {
    return Tracer.trace(tape, experiment, layout -> new Scout(experiment.windows()))
        .value()
        .trace();
  }

  private static Set<Ledger.Account> correctedUnder(
      Contender contender, Tape tape, Experiment experiment) {
    return experiment.windows().merges() || !contender.corrects()
        ? Set.of()
        : scout(tape, contender.alone(experiment)).corrected();
  }

  private static @Nullable String note(
      Stretch stretch, Cast cast, WindowKind windows, String policy) {
    var sentences = new ArrayList<String>();
    if (!(stretch instanceof Stretch.Whole)) {
      sentences.add(
          "This is an excerpt, so its counts are not the totals: " + stretch.description() + ".");
    }
    cast.sentence(policy).ifPresent(sentences::add);
    if (windows.overlaps()) {
      sentences.add("The windows overlap, so an event drops one ball into each of its own.");
    }
    if (windows.merges()) {
      sentences.add(
          "A bin is a session as it ended up, or the one that a late event would have begun.");
    }
    return sentences.isEmpty() ? null : String.join(" ", sentences);
  }

  /** What every policy's second pass has in common. */
  private record Studio(Tape tape, Experiment all, long events, Stretch stretch) {
    Take film(Contender contender, Set<Ledger.Account> corrected, Supplier<Cast> casts) {
      Experiment experiment = contender.alone(all);
      Playback sessions =
          all.windows().merges() && !contender.policy().allowedLateness().isZero()
              ? FlinkEngine.embedded(1).replay(tape, experiment).value()
              : null;
      Function<Layout, Take> takes =
          layout -> {
            Ledger ledger =
                sessions != null
                    ? new Ledger.OfPlayback(sessions)
                    : new Ledger.OfSomeAccounts(
                        contender.policy(),
                        layout,
                        (step, window) ->
                            contender.corrects()
                                && (stretch.holds(step, window)
                                    || corrected.contains(
                                        new Ledger.Account(
                                            step.lane(), step.event().key(), window.endMillis()))));
            Cast cast = casts.get();
            return new Take(
                ledger,
                cast,
                new Camera(experiment, stretch, cast, ledger),
                new Plotter(events, stretch.lane()));
          };
      return Tracer.trace(tape, experiment, takes).value().trace();
    }
  }

  /** All who listen to one pass. */
  private record Take(Ledger ledger, Cast cast, Camera camera, Plotter plotter) implements Trace {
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
}
