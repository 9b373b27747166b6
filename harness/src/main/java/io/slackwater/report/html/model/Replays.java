package io.slackwater.report.html.model;

import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.TapeDriver;
import io.slackwater.window.WindowKind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Traces a few policies event by event, over one shared excerpt. */
record Replays(Excerpt excerpt, List<PolicyReplay> policies) {

  static CompletableFuture<Replays> of(
      Engine engine, TapeDriver tape, Experiment experiment, PolicyList listed) {
    ListedPolicy harshest = listed.harshest();
    var leading = new PolicyPasses(engine, tape, experiment, harshest, true);
    CompletableFuture<ExcerptRange> range = leading.excerpt();
    CompletableFuture<PolicyPasses.Recording> first =
        range.thenCompose(found -> leading.record(found, () -> BallSample.sampling(found)));
    var replays = new ArrayList<CompletableFuture<PolicyReplay>>();
    for (ListedPolicy each : listed.all()) {
      CompletableFuture<PolicyPasses.Recording> recording = first;
      if (each.place() != harshest.place()) {
        var passes = new PolicyPasses(engine, tape, experiment, each, false);
        recording = first.thenCompose(led -> passes.record(range.join(), led.sample()::again));
      }
      replays.add(recording.thenApply(done -> done.replay(each)));
    }
    return CompletableFuture.allOf(replays.toArray(CompletableFuture<?>[]::new))
        .thenApply(
            done -> {
              BallSample sample = first.join().sample();
              return new Replays(
                  new Excerpt(
                      note(range.join(), sample, experiment.windows(), harshest.name()),
                      sample.drops().stream().map(SampledPlacement::arrival).toList()),
                  replays.stream().map(CompletableFuture::join).toList());
            });
  }

  private static @Nullable String note(
      ExcerptRange range, BallSample sample, WindowKind windows, String policy) {
    var sentences = new ArrayList<String>();
    if (!(range instanceof ExcerptRange.Whole)) {
      sentences.add(
          "This is an excerpt, so its counts are not the totals: " + range.description() + ".");
    }
    sample.sentence(policy).ifPresent(sentences::add);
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
