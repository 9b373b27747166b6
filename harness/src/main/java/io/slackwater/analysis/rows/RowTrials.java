package io.slackwater.analysis.rows;

import io.slackwater.analysis.tuning.Goal;
import io.slackwater.policy.Share;
import io.slackwater.rows.RowReplay;
import io.slackwater.rows.RowRun;
import io.slackwater.rows.Trial;
import io.slackwater.rows.Truth;
import io.slackwater.settings.Settings;
import io.slackwater.tape.backlog.CatchUp;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A user's job and its truth, ready to be run with other watermarks.
 *
 * @param catchUp if not null, each trial is also run on the tapes as a backlog
 * @param changes those that each trial of a lag has
 * @param target the share of right rows below which a backlog's loss is a warning
 */
public record RowTrials(
    RowReplay job,
    List<Truth> truth,
    RowBasis basis,
    @Nullable CatchUp catchUp,
    Map<String, Trial.Change> changes,
    Share target) {
  /** Runs the truth. {@code toCome} are trials that will be made, the strictest first. */
  public static RowTrials of(
      RowReplay job, Settings settings, @Nullable CatchUp catchUp, List<Trial> toCome) {
    List<Truth> truth = job.truth(catchUp == null ? toCome : List.of());
    return new RowTrials(
        job, truth, RowBasis.from(settings, truth), catchUp, Map.of(), Goal.target(settings));
  }

  RowTrials with(@Nullable CatchUp reading, Map<String, Trial.Change> others) {
    return new RowTrials(job, truth, basis, reading, others, target);
  }

  RowTrials live() {
    return with(null, changes);
  }

  PolicyRows run(@Nullable Duration lag) {
    return played(lag).get();
  }

  PolicyRows run(Trial trial) {
    return played(trial).get();
  }

  /** Runs the job now. Its rows are compared with the truth when the result is asked for. */
  Supplier<PolicyRows> played(@Nullable Duration lag) {
    return played(Trial.ofLag(lag).with(changes));
  }

  private Supplier<PolicyRows> played(Trial trial) {
    if (catchUp == null) {
      RowRun run = job.run(trial);
      return () -> PolicyRows.of(this, trial, run);
    }
    RowRun live = job.run(trial.weighed(null));
    RowRun backlog = job.run(trial.weighed(catchUp));
    return () ->
        PolicyRows.of(this, trial, live).beside(PolicyRows.of(this, trial, backlog), live, backlog);
  }
}
