package io.slackwater.report.paste;

import static java.util.Objects.requireNonNull;

import io.slackwater.analysis.TapeFields;
import io.slackwater.analysis.tuning.Tuning;
import io.slackwater.policy.Clock;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Rules;
import io.slackwater.report.paste.Snippet.Language;
import io.slackwater.settings.Settings;
import io.slackwater.tape.backlog.CatchUp;
import io.slackwater.time.Durations;
import io.slackwater.time.SqlIntervals;
import io.slackwater.window.WindowKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Writes policies for each engine that follows the experiment's rules.
 *
 * @param settings those that the command ran with
 */
public record Snippets(Experiment experiment, TapeFields tape, Settings settings) {
  public List<Snippet> of(Policy policy) {
    return of(policy, policy.lag());
  }

  /** For what a tuning recommends, if it does. */
  public List<Snippet> of(Tuning tuning) {
    return tuning.advised() == null
        ? List.of()
        : of(
            tuning.advised().choice().applyTo(experiment.policy()),
            Duration.ofMillis(requireNonNull(tuning.recommended()).lagMs()));
  }

  /** For a policy whose lag was rounded up from {@code leastLag}. */
  private List<Snippet> of(Policy policy, Duration leastLag) {
    return written(
        policy,
        language ->
            language == Language.SQL
                ? SpelledWaits.of(
                    policy.withLag(ObjectUtils.max(policy.lag(), sqlLag(leastLag))),
                    SqlIntervals::of)
                : SpelledWaits.of(policy, wait -> spelled(wait, language)));
  }

  List<Snippet> written(Policy policy, Function<Language, SpelledWaits> waits) {
    WindowKind windows = experiment.windows();
    EventFields fields = EventFields.of(tape.provenance(), tape.mapping());
    var snippets = new ArrayList<Snippet>();
    Duration maxDrift =
        policy.partitioning().scope() == Partitioning.Scope.PARTITION
            ? CatchUp.from(settings).maxDrift()
            : null;
    // No engine has a stock setting for the other clocks; the production job does.
    if (policy.clock() == Clock.EVENT) {
      if (experiment.rules() == Rules.KAFKA_STREAMS) {
        snippets.add(JavaSnippets.kafkaStreams(windows, waits.apply(Language.JAVA), fields));
      } else if (experiment.rules() == Rules.FLINK) {
        snippets.add(
            JavaSnippets.dataStream(windows, policy, waits.apply(Language.JAVA), fields, maxDrift));
      }
      if (experiment.rules() != Rules.KAFKA_STREAMS && SqlSnippet.canState(windows, policy)) {
        snippets.add(SqlSnippet.of(windows, policy, waits.apply(Language.SQL), fields, maxDrift));
      }
    }
    if (experiment.rules() == Rules.FLINK) {
      snippets.add(
          new Snippet(
              "Job file",
              Language.YAML,
              JobFile.brief(policy, waits.apply(Language.YAML), settings, tape)));
    }
    return snippets;
  }

  String spelled(Duration wait, Language language) {
    return switch (language) {
      case JAVA -> Durations.inJava(wait);
      case SQL -> SqlIntervals.of(sqlLag(wait));
      case YAML -> Durations.format(wait);
    };
  }

  // SQL closes a window 1 ms sooner than a DataStream job with the same lag.
  private Duration sqlLag(Duration lag) {
    return experiment.rules() == Rules.FLINK
        ? ObjectUtils.min(lag.plusMillis(1), Durations.LONGEST)
        : lag;
  }
}
