package io.slackwater.report.html.model;

import io.slackwater.analysis.Share;
import io.slackwater.analysis.compare.Comparison;
import io.slackwater.analysis.doctor.Doctor;
import io.slackwater.analysis.tuning.Snippet;
import io.slackwater.analysis.tuning.Tuning;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.TapeSummary;
import io.slackwater.tape.Tape;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gathers a {@link Page}. It plays the tape several more times, each in bounded memory. */
public final class Pages {
  private static final int MOST_LISTED = 1_200;
  private static final int MOST_DETAILED = 24;
  private static final int MOST_WINDOW_ROWS_IN_ALL = 48_000;
  private static final int MOST_REPLAYED = 4;

  /** Beyond this many events, only the two policies of the conclusion are worth further passes. */
  private static final long QUICK_TAPE = 500_000;

  private final Tape tape;
  private final Experiment experiment;
  private final TapeSummary summary;
  private final PolicyList lineup;

  private Pages(Tape tape, Comparison comparison, PolicyList lineup) {
    this.tape = tape;
    this.experiment = comparison.experiment();
    this.summary = comparison.tape();
    this.lineup = lineup;
  }

  /** A comparison's page, with {@code doubts} as warnings under its conclusion. */
  public static Page of(Tape tape, Comparison comparison, List<String> doubts, Page.Origin origin) {
    var pages = new Pages(tape, comparison, PolicyList.of(comparison));
    return pages.page(
        Verdict.of(comparison, doubts), origin, null, pages.lineup.baseline(), pages::settingsOf);
  }

  /** A tuning's page. It offers settings for the recommendation alone. */
  public static Page of(Tape tape, Tuning tuning, Page.Origin origin) {
    var pages = new Pages(tape, tuning.comparison(), PolicyList.of(tuning));
    ListedPolicy focus = pages.lineup.focus();
    return pages.page(
        Verdict.of(tuning),
        origin,
        tuning.goal().target(),
        focus,
        each ->
            each.place() == focus.place() && tuning.succeeded() ? tuning.settings() : List.of());
  }

  private Page page(
      Verdict verdict,
      Page.Origin origin,
      @Nullable Share target,
      ListedPolicy examined,
      Function<ListedPolicy, List<Snippet>> settings) {
    PolicyList listed = lineup.atMost(MOST_LISTED).renumbered();
    PolicyList detailed = listed.atMost(mostDetailed());
    boolean quick =
        !experiment.windows().merges() && lineup.baseline().totals().received() <= QUICK_TAPE;
    Replays replays =
        Replays.of(tape, experiment, summary, detailed.atMost(quick ? MOST_REPLAYED : 2));
    return new Page(
        verdict,
        origin,
        Page.Windows.of(experiment.windows()),
        TapeFacts.of(summary, experiment.freshness()),
        lineup.all().size(),
        listed.all().stream().map(each -> PolicyRow.of(each, listed.baseline())).toList(),
        listed.focus().place(),
        experiment.windows().merges() ? null : TradeOff.measure(tape, experiment, detailed),
        target == null ? null : target.fraction(),
        detailed.all().stream()
            .map(each -> Detail.of(each, listed.baseline(), experiment, settings.apply(each)))
            .toList(),
        replays.excerpt(),
        replays.policies(),
        new Page.Checkup(
            examined.name(), Doctor.examine(tape, examined.alone(experiment)).findings()));
  }

  private int mostDetailed() {
    int windows = lineup.all().stream().mapToInt(each -> each.windows().size()).max().orElseThrow();
    int rows = Math.max(1, Math.min(windows, WindowTable.MOST_ROWS));
    return Math.min(MOST_DETAILED, MOST_WINDOW_ROWS_IN_ALL / rows);
  }

  private List<Snippet> settingsOf(ListedPolicy contender) {
    Policy policy = contender.policy();
    return contender.stalled()
        ? List.of()
        : Snippet.allFor(experiment, policy, policy.lag(), summary.layout());
  }
}
