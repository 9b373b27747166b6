package io.slackwater.analysis.page;

import static java.util.stream.Collectors.toMap;

import io.slackwater.analysis.compare.Comparison;
import io.slackwater.analysis.doctor.Doctor;
import io.slackwater.analysis.tuning.LagCurve;
import io.slackwater.analysis.tuning.Tuning;
import io.slackwater.policy.Policy;
import io.slackwater.policy.Share;
import io.slackwater.replay.Basis;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.TapeDriver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gathers a {@link Page}. Its parts share a few more passes, each in bounded memory. */
public final class Pages {
  private static final int MOST_LISTED = 1_200;
  private static final int MOST_DETAILED = 24;
  private static final int MOST_WINDOW_ROWS_IN_ALL = 48_000;
  private static final int MOST_REPLAYED = 4;

  /** Beyond this many events, only the two policies of the conclusion are worth further passes. */
  private static final long QUICK_TAPE = 500_000;

  private final Engine engine;
  private final TapeDriver tape;

  private final Map<Policy, CompletableFuture<ExcerptFinder>> finders = new HashMap<>();

  private Pages(Engine engine, TapeDriver tape) {
    this.engine = engine;
    this.tape = tape;
  }

  /** Joins the driver's next pass, which saves the page one of its own. */
  public static Pages joinNextPass(Engine engine, TapeDriver tape, Experiment experiment) {
    var pages = new Pages(engine, tape);
    // The first policy nearly always picks the excerpt, and on the sweep a wrong guess is cheap.
    if (engine.knowsNeededLags()) {
      pages.finders.put(
          experiment.policy(), ExcerptFinder.of(engine.tracer(tape, experiment), experiment));
    }
    return pages;
  }

  /** A comparison's page, with {@code doubts} as warnings under its conclusion. */
  public Page of(Comparison comparison, List<String> doubts, Doctor doctor) {
    PolicyList policies = PolicyList.of(comparison);
    return page(
        comparison,
        policies,
        Summary.of(comparison, doubts),
        null,
        engine.knowsNeededLags()
            ? LagCurve.measure(engine.tracer(tape, comparison.experiment()))
            : CompletableFuture.completedFuture(null),
        doctor
            .examine(policies.baseline().alone(comparison.experiment()))
            .thenApply(found -> new Page.Checkup(policies.baseline().name(), found.findings())),
        each -> !each.stalled());
  }

  /** A tuning's page. It offers settings for the recommendation alone. */
  public Page of(Tuning tuning) {
    PolicyList policies = PolicyList.of(tuning);
    ListedPolicy focus = policies.focus();
    return page(
        tuning.comparison(),
        policies,
        Summary.of(tuning),
        tuning.goal().target(),
        CompletableFuture.completedFuture(tuning.exactCurve()),
        CompletableFuture.completedFuture(new Page.Checkup("lag 0s", tuning.findings())),
        each -> each.place() == focus.place() && tuning.succeeded());
  }

  private Page page(
      Comparison comparison,
      PolicyList policies,
      Summary verdict,
      @Nullable Share target,
      CompletableFuture<@Nullable LagCurve> measured,
      CompletableFuture<Page.Checkup> checkup,
      Predicate<ListedPolicy> offered) {
    Experiment experiment = comparison.experiment();
    PolicyList listed = policies.atMost(MOST_LISTED).renumbered();
    PolicyList detailed = listed.atMost(mostDetailed(policies));
    boolean quick =
        engine.knowsNeededLags() && policies.baseline().totals().received() <= QUICK_TAPE;
    var replaying =
        Replays.of(engine, tape, experiment, detailed.atMost(quick ? MOST_REPLAYED : 2), finders);

    CompletableFuture<@Nullable TradeOff> sliding =
        measured.thenCompose(
            curve ->
                curve == null
                    ? CompletableFuture.completedFuture(null)
                    : TradeOff.of(curve, experiment.rules(), detailed)
                        .withValues(engine.tracer(tape, experiment), comparison.tape().layout()));
    Replays replays = tape.await(replaying);
    LagCurve curve = measured.join();
    return new Page(
        verdict,
        Page.Windows.of(experiment.windows()),
        TapeFacts.of(comparison.tape(), experiment.freshness()),
        policies.all().size(),
        listed.all().stream().map(each -> PolicyRow.of(each, listed.baseline())).toList(),
        listed.focus().place(),
        curve == null ? null : tape.await(sliding),
        target == null || !experiment.basis().equals(Basis.COUNT) ? null : target.fraction(),
        (target == null ? comparison.limit() : target).fraction(),
        detailed.all().stream()
            .map(each -> Detail.of(each, listed.baseline(), comparison))
            .toList(),
        replays.excerpt(),
        replays.policies(),
        tape.await(checkup),
        detailed.all().stream()
            .filter(offered)
            .collect(toMap(ListedPolicy::place, ListedPolicy::policy)),
        detailed.baseline().stalled() ? null : detailed.baseline().policy());
  }

  private static int mostDetailed(PolicyList policies) {
    int windows =
        policies.all().stream().mapToInt(each -> each.windows().size()).max().orElseThrow();
    int rows = Math.max(1, Math.min(windows, WindowTable.MOST_ROWS));
    return Math.min(MOST_DETAILED, MOST_WINDOW_ROWS_IN_ALL / rows);
  }
}
