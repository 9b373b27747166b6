package io.slackwater.analysis.tuning;

import io.slackwater.policy.Clock;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.tape.Layout;
import io.slackwater.window.WindowKind;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** A policy in one engine's own words, ready to paste. */
public record Snippet(String title, String language, String text) {
  /**
   * The settings for each engine that follows the experiment's rules.
   *
   * @param leastLag the shortest lag that will do, which is the policy's own unless that was
   *     rounded up
   */
  public static List<Snippet> allFor(
      Experiment experiment, Policy policy, Duration leastLag, Layout layout) {
    WindowKind windows = experiment.windows();
    if (policy.clock() != Clock.EVENT) {
      // No engine has a stock setting for these clocks; the production job does.
      return List.of(new Snippet("Job file", "yaml", JobFile.policyLines(policy)));
    }
    if (policy.auto() != null) {
      return List.of(
          JavaSnippets.dataStream(windows, policy),
          new Snippet("Job file", "yaml", JobFile.policyLines(policy)));
    }
    return switch (experiment.rules()) {
      case FLINK -> {
        // SQL closes a window 1 ms sooner than a DataStream job with the same lag.
        Duration sqlLag = Collections.max(List.of(policy.lag(), leastLag.plusMillis(1)));
        yield List.of(
            JavaSnippets.dataStream(windows, policy),
            SqlSnippet.of(windows, policy.withLag(sqlLag), layout.eventTimeField()));
      }
      case FLINK_SQL -> List.of(SqlSnippet.of(windows, policy, layout.eventTimeField()));
      case KAFKA_STREAMS -> List.of(JavaSnippets.kafkaStreams(windows, policy));
    };
  }
}
