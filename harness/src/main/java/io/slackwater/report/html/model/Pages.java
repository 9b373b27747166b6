package io.slackwater.report.html.model;

import io.slackwater.analysis.Share;
import io.slackwater.analysis.compare.Comparison;
import io.slackwater.analysis.doctor.Doctor;
import io.slackwater.analysis.tuning.LagCurve;
import io.slackwater.analysis.tuning.Snippet;
import io.slackwater.analysis.tuning.Tuning;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.TapeSummary;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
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
  private final Experiment experiment;
  private final TapeSummary summary;
  private final PolicyList policies;

  private Pages(Engine engine, TapeDriver tape, Comparison comparison, PolicyList policies) {
    this.engine = engine;
    this.tape = tape;
    this.experiment = comparison.experiment();
    this.summary = comparison.tape();
    this.policies = policies;
  }

  /** A comparison's page, with {@code doubts} as warnings under its conclusion. */
  public static Page of(
      Engine engine,
      TapeDriver tape,
      Comparison comparison,
      List<String> doubts,
      Page.Origin origin) {
    var pages = new Pages(engine, tape, comparison, PolicyList.of(comparison));
    return pages.page(
        Verdict.of(comparison, doubts),
        origin,
        null,
        engine.knowsNeededLags()
            ? LagCurve.measure(engine.tracer(tape, comparison.experiment()))
            : CompletableFuture.completedFuture(null),
        pages.policies.baseline(),
        pages::settingsOf);
  }

  /** A tuning's page. It offers settings for the recommendation alone. */
  public static Page of(Engine engine, TapeDriver tape, Tuning tuning, Page.Origin origin) {
    var pages = new Pages(engine, tape, tuning.comparison(), PolicyList.of(tuning));
    ListedPolicy focus = pages.policies.focus();
    return pages.page(
        Verdict.of(tuning),
        origin,
        tuning.goal().target(),
        CompletableFuture.completedFuture(tuning.exactCurve()),
        focus,
        each ->
            each.place() == focus.place() && tuning.succeeded() ? tuning.settings() : List.of());
  }

  private Page page(
      Verdict verdict,
      Page.Origin origin,
      @Nullable Share target,
      CompletableFuture<@Nullable LagCurve> measured,
      ListedPolicy examined,
      Function<ListedPolicy, List<Snippet>> settings) {
    PolicyList listed = policies.atMost(MOST_LISTED).renumbered();
    PolicyList detailed = listed.atMost(mostDetailed());
    boolean quick =
        engine.knowsNeededLags() && policies.baseline().totals().received() <= QUICK_TAPE;
    var replaying =
        Replays.of(engine, tape, experiment, detailed.atMost(quick ? MOST_REPLAYED : 2));
    var diagnosis = Doctor.examine(engine, tape, examined.alone(experiment));
    Replays replays = tape.await(replaying);
    LagCurve curve = measured.join();
    return new Page(
        verdict,
        origin,
        Page.Windows.of(experiment.windows()),
        TapeFacts.of(summary, experiment.freshness()),
        policies.all().size(),
        listed.all().stream().map(each -> PolicyRow.of(each, listed.baseline())).toList(),
        listed.focus().place(),
        curve == null ? null : TradeOff.of(curve, experiment, detailed),
        target == null ? null : target.fraction(),
        detailed.all().stream()
            .map(each -> Detail.of(each, listed.baseline(), experiment, settings.apply(each)))
            .toList(),
        replays.excerpt(),
        replays.policies(),
        new Page.Checkup(examined.name(), tape.await(diagnosis).findings()));
  }

  private int mostDetailed() {
    int windows =
        policies.all().stream().mapToInt(each -> each.windows().size()).max().orElseThrow();
    int rows = Math.max(1, Math.min(windows, WindowTable.MOST_ROWS));
    return Math.min(MOST_DETAILED, MOST_WINDOW_ROWS_IN_ALL / rows);
  }

  private List<Snippet> settingsOf(ListedPolicy listed) {
    Policy policy = listed.policy();
    return listed.stalled()
        ? List.of()
        : Snippet.allFor(experiment, policy, policy.lag(), summary.layout());
  }
}
