package io.slackwater.report.html.model;

import io.slackwater.analysis.tuning.Snippet;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.WorstHit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One policy window by window. With only totals asked for, the windows and losses are null. */
record Detail(
    int policy,
    @Nullable WindowTable windows,
    @Nullable WorstHit worstHit,
    List<Snippet> settings) {
  static Detail of(
      ListedPolicy listed, ListedPolicy baseline, Experiment experiment, List<Snippet> settings) {
    WorstHit hit = listed.entry().worstHit();
    // Sessions differ from policy to policy, so there is nothing to line them up with.
    ListedPolicy against = experiment.windows().merges() ? listed : baseline;
    return new Detail(
        listed.place(),
        experiment.totalsOnly() ? null : WindowTable.of(listed.windows(), against.windows()),
        hit == null
            ? null
            : new WorstHit(shown(hit.keys()), shown(hit.sources()), shown(hit.partitions())),
        settings);
  }

  private static List<WorstHit.Loss> shown(List<WorstHit.Loss> losses) {
    return losses.stream()
        .map(loss -> new WorstHit.Loss(Shown.name(loss.name()), loss.late()))
        .toList();
  }
}
