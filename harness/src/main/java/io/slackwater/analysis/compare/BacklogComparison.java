package io.slackwater.analysis.compare;

import io.slackwater.analysis.Conclusion;
import io.slackwater.analysis.backlog.TapeBacklog;
import io.slackwater.finding.Finding;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.TapeSummary;
import io.slackwater.scenario.NamedPolicy;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A comparison's policies, each on the tape as a backlog.
 *
 * @param sentence of the policy that loses most beyond what it does live
 * @param finding of that policy
 */
public record BacklogComparison(
    List<TapeBacklog.Behind> policies, String sentence, @Nullable Finding finding) {
  public static BacklogComparison of(
      TapeBacklog backlog,
      Engine counter,
      Engine analyst,
      TapeSummary tape,
      Experiment experiment,
      List<Outcome> live) {
    List<TapeBacklog.Behind> all = backlog.compare(counter, analyst, experiment, live);
    TapeBacklog.Behind worst =
        Collections.max(
            all,
            Comparator.comparingLong(it -> Math.max(0, it.cost().lost() - it.cost().lostLive())));
    NamedPolicy named = worst.named();
    String sentence = worst.cost().sentence(List.of(backlog.exposure(tape, named.policy())));
    String opening = "With " + named.name();
    return new BacklogComparison(
        all,
        all.size() == 1 ? sentence : opening + ", " + StringUtils.uncapitalize(sentence),
        backlog
            .finding(analyst, named.policy(), worst)
            .map(it -> all.size() == 1 ? it : it.about(opening))
            .orElse(null));
  }

  Conclusion concluding(Conclusion live) {
    return new Conclusion(
        "Live, " + StringUtils.uncapitalize(live.headline()) + " " + sentence, live.reasons());
  }
}
