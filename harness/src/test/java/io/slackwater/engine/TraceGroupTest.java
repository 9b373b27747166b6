package io.slackwater.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.engine.sweep.SweepEngine;
import io.slackwater.freshness.FreshnessRule;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiments;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.Timeline;
import io.slackwater.replay.Trace;
import io.slackwater.replay.Tracer;
import io.slackwater.window.Tumbling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TraceGroupTest {
  private final Engine sweep = new SweepEngine();
  private final TapeDriver tape =
      new TapeDriver(Timeline.tape().events(5, 12, 3).done(), FreshnessRule.DEFAULT);

  private record Heard(List<Trace.Step> steps, List<Trace.Rise> rises) implements Trace {
    Heard() {
      this(new ArrayList<>(), new ArrayList<>());
    }

    @Override
    public void met(Step step) {
      steps.add(step);
    }

    @Override
    public void rose(Rise rise) {
      rises.add(rise);
    }
  }

  @Test
  void tracesOfOnePolicyShareTheStepsThatEachWouldHearAlone() {
    var first = withOthers(0);
    var second = withOthers(0);
    Heard alone = tape.await(tracer(0).trace(layout -> new Heard())).trace();

    assertThat(first.join()).isEqualTo(alone);
    assertThat(second.join()).isEqualTo(alone);
    assertThat(second.join().steps().get(2)).isSameAs(first.join().steps().get(2));
  }

  @Test
  void anotherPolicyKeepsItsOwnSteps() {
    var hasty = withOthers(0);
    var patient = withOthers(5);

    assertThat(lastFate(tape.await(hasty))).isEqualTo(Trace.Fate.LATE);
    assertThat(lastFate(tape.await(patient))).isEqualTo(Trace.Fate.ACCEPTED);
  }

  @Test
  void aTraceThatJoinsAsAPassEndsGetsTheNextPass() {
    var later = tracer(5).trace(layout -> new Heard()).thenCompose(done -> withOthers(0));
    var earlier = withOthers(0);

    assertThat(tape.await(later).steps()).hasSize(3).isEqualTo(earlier.join().steps());
  }

  private CompletableFuture<Heard> withOthers(long lagMillis) {
    return tracer(lagMillis).traceWithOthers(layout -> new Heard()).thenApply(Tracer.Traced::trace);
  }

  private Tracer tracer(long lagMillis) {
    return sweep.tracer(
        tape,
        Experiments.of(
            Tumbling.of(Duration.ofMillis(10)),
            List.of(Policy.ofLag(Duration.ofMillis(lagMillis)))));
  }

  private static Trace.Fate lastFate(Heard heard) {
    return heard.steps().get(2).placements().get(0).fate();
  }
}
