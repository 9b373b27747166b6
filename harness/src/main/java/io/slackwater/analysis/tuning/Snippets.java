package io.slackwater.analysis.tuning;

import io.slackwater.policy.Clock;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Rules;
import io.slackwater.settings.Settings;
import io.slackwater.tape.Tape;
import io.slackwater.time.Durations;
import io.slackwater.time.SqlIntervals;
import io.slackwater.window.WindowKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Writes policies for each engine that follows the experiment's rules. Ask once the tape has been
 * played, since they name its fields.
 *
 * @param settings those that the command ran with
 */
public record Snippets(Experiment experiment, Tape tape, Settings settings) {
  public List<Snippet> of(Policy policy) {
    return of(policy, policy.lag());
  }

  /** For a policy whose lag was rounded up from {@code leastLag}. */
  List<Snippet> of(Policy policy, Duration leastLag) {
    WindowKind windows = experiment.windows();
    EventFields fields = EventFields.of(tape.provenance(), tape.mapping());
    var snippets = new ArrayList<Snippet>();
    // No engine has a stock setting for the other clocks; the production job does.
    if (policy.clock() == Clock.EVENT) {
      if (experiment.rules() == Rules.KAFKA_STREAMS) {
        snippets.add(JavaSnippets.kafkaStreams(windows, policy, fields));
      } else if (experiment.rules() == Rules.FLINK) {
        snippets.add(JavaSnippets.dataStream(windows, policy, fields));
      }
      if (experiment.rules() != Rules.KAFKA_STREAMS && SqlSnippet.canState(windows, policy)) {
        Duration lag = ObjectUtils.max(policy.lag(), sqlLag(leastLag));
        snippets.add(SqlSnippet.of(windows, policy.withLag(lag), fields));
      }
    }
    if (experiment.rules() == Rules.FLINK) {
      snippets.add(new Snippet("Job file", "yaml", JobFile.of(policy, settings, tape)));
    }
    return snippets;
  }

  /** A policy's lag or allowed lateness, as it stands in that snippet of {@link #of(Policy)}. */
  public String spell(Duration wait, Snippet snippet) {
    return switch (snippet.language()) {
      case "java" -> JavaSnippets.duration(wait);
      case "sql" -> SqlIntervals.of(sqlLag(wait));
      default -> Durations.format(wait);
    };
  }

  // SQL closes a window 1 ms sooner than a DataStream job with the same lag.
  private Duration sqlLag(Duration lag) {
    return experiment.rules() == Rules.FLINK
        ? ObjectUtils.min(lag.plusMillis(1), Durations.LONGEST)
        : lag;
  }
}
