package io.slackwater.analysis.page;

import static java.util.Objects.requireNonNull;

import io.slackwater.analysis.page.CorrectionLog.Account;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Playback;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.Trace;
import io.slackwater.replay.Tracer;
import io.slackwater.tape.Layout;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One policy's passes: one to find the excerpt, if that is needed, and one to record. */
final class PolicyPasses {
  private final ListedPolicy policy;
  private final Experiment experiment;
  private final Tracer tracer;
  private final long events;
  private final boolean picksExcerpt;

  /** Null if nothing needs it: the policy neither picks the excerpt nor corrects anything. */
  private final @Nullable CompletableFuture<ExcerptFinder> finder;

  /** All who listen to the second pass. */
  private record Recording(CorrectionLog ledger, TrackRecorder track, Plotter plotter)
      implements Trace {
    @Override
    public void met(Step step) {
      ledger.met(step);
      track.met(step);
      plotter.met(step);
    }

    @Override
    public void rose(Rise rise) {
      ledger.rose(rise);
      track.rose(rise);
      plotter.rose(rise);
    }

    PolicyReplay replay(ListedPolicy policy) {
      return new PolicyReplay(policy.place(), plotter.plot(), track.track(), ledger.extract());
    }
  }

  PolicyPasses(
      Engine engine,
      TapeDriver tape,
      Experiment all,
      ListedPolicy policy,
      boolean picksExcerpt,
      Map<Policy, CompletableFuture<ExcerptFinder>> finders) {
    this.policy = policy;
    this.picksExcerpt = picksExcerpt;
    this.experiment = policy.alone(all);
    this.tracer = engine.tracer(tape, experiment);
    this.events = tape.summary().events();
    this.finder =
        picksExcerpt || (policy.corrects() && tracer.playback() == null)
            ? finders.computeIfAbsent(
                policy.policy(), unused -> ExcerptFinder.of(tracer, experiment))
            : null;
  }

  CompletableFuture<ExcerptRange> excerpt() {
    return requireNonNull(finder).thenApply(found -> found.range(policy));
  }

  CompletableFuture<PolicyReplay> record(ExcerptRange range, Balls balls) {
    CompletableFuture<Set<Account>> corrected =
        finder == null
            ? CompletableFuture.completedFuture(Set.of())
            : finder.thenApply(ExcerptFinder::corrected);
    return corrected
        .thenCompose(
            accounts -> {
              Function<Layout, Recording> recordings =
                  layout -> {
                    CorrectionLog ledger = ledger(layout, range, accounts);
                    return new Recording(
                        ledger,
                        new TrackRecorder(experiment, range, balls, ledger),
                        new Plotter(events, range.task(), experiment.policy().auto() != null));
                  };
              // The others follow its choice of balls, so only they need their place in the pass.
              return picksExcerpt ? tracer.traceWithOthers(recordings) : tracer.trace(recordings);
            })
        .thenApply(traced -> traced.trace().replay(policy));
  }

  private CorrectionLog ledger(Layout layout, ExcerptRange range, Set<Account> corrected) {
    Playback playback = tracer.playback();
    if (playback != null) {
      return new CorrectionLog.OfPlayback(playback);
    }
    boolean corrects = policy.corrects();
    return new CorrectionLog.OfSomeAccounts(
        experiment.policy(),
        layout,
        (step, window) ->
            corrects
                && (range.holds(step, window) || corrected.contains(Account.of(step, window))));
  }
}
