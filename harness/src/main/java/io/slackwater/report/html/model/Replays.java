package io.slackwater.report.html.model;

import io.slackwater.replay.Experiment;
import io.slackwater.replay.TapeSummary;
import io.slackwater.tape.Tape;
import io.slackwater.window.WindowKind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Traces a few policies event by event, over one shared excerpt. */
record Replays(Excerpt excerpt, List<PolicyReplay> policies) {

  static Replays of(Tape tape, Experiment experiment, TapeSummary summary, PolicyList lineup) {
    ListedPolicy harshest = lineup.harshest();
    var leading = new Passes(tape, experiment, summary, harshest);
    ExcerptRange stretch = leading.scout().stretch(harshest);
    Passes.Take first = leading.film(stretch, () -> BallSample.sampling(stretch));

    var policies = new ArrayList<PolicyReplay>();
    for (ListedPolicy each : lineup.all()) {
      Passes.Take take =
          each.place() == harshest.place()
              ? first
              : new Passes(tape, experiment, summary, each).film(stretch, first.cast()::again);
      policies.add(
          new PolicyReplay(
              each.place(), take.plotter().plot(), take.camera().track(), take.ledger().extract()));
    }
    return new Replays(
        new Excerpt(
            note(stretch, first.cast(), experiment.windows(), harshest.name()),
            first.cast().drops().stream().map(SampledPlacement::arrival).toList()),
        policies);
  }

  private static @Nullable String note(
      ExcerptRange stretch, BallSample cast, WindowKind windows, String policy) {
    var sentences = new ArrayList<String>();
    if (!(stretch instanceof ExcerptRange.Whole)) {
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
}
