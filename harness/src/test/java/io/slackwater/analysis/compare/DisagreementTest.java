package io.slackwater.analysis.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.engine.Run;
import io.slackwater.engine.sweep.SweepEngine;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Experiments;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.Rules;
import io.slackwater.replay.Timeline;
import io.slackwater.tape.Tape;
import io.slackwater.window.Tumbling;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class DisagreementTest {
  @Test
  void namesTheFirstWindowThatDiffers() {
    Tape tape = Timeline.tape().events(1, 12, 20, 15, 30, 25).done();
    Experiment flink =
        Experiments.of(
            Tumbling.of(Duration.ofMillis(10)), List.of(Policy.ofLag(Duration.ofMillis(1))));
    List<Outcome> right = Run.compare(new SweepEngine(), tape, flink);
    List<Outcome> offByOne = Run.compare(new SweepEngine(), tape, flink.withRules(Rules.FLINK_SQL));

    assertThat(Disagreement.inOutcomes(right, right)).isEmpty();
    assertThat(Disagreement.inOutcomes(right, offByOne).orElseThrow())
        .contains("lag 1ms", "first window", "start=1970-01-01T00:00:00.010Z", "late=0", "late=1");
  }
}
