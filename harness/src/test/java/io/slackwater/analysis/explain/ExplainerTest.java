package io.slackwater.analysis.explain;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.engine.Run;
import io.slackwater.engine.flink.FlinkEngine;
import io.slackwater.engine.sweep.SweepEngine;
import io.slackwater.event.Event;
import io.slackwater.message.Words;
import io.slackwater.policy.Clock;
import io.slackwater.policy.OnLate;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Experiments;
import io.slackwater.replay.Playback;
import io.slackwater.replay.Rules;
import io.slackwater.replay.Timeline;
import io.slackwater.replay.Trace;
import io.slackwater.replay.WindowOutcome;
import io.slackwater.tape.Tape;
import io.slackwater.window.Sessions;
import io.slackwater.window.Sliding;
import io.slackwater.window.Tumbling;
import io.slackwater.window.WindowKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ExplainerTest {
  private static final Policy POLICY = Policy.ofLag(Duration.ofMillis(2));
  private static final Experiment TUMBLING =
      Experiments.of(Tumbling.of(Duration.ofMillis(10)), List.of(POLICY));

  @Test
  void namesTheEventOnTheSlowestPartitionThatMovedTheWatermark() {
    Tape tape = Timeline.tape().partition(0).events(1, 30).partition(1).events(15, 5).done();

    Explanation late = Run.explain(tape, TUMBLING, new Subject.ById("e4"));

    assertThat(late.fate()).isEqualTo(Trace.Fate.LATE);
    assertThat(late.neededLagMs()).isEqualTo(6);
    assertThat(late.watermark()).isEqualTo(Instant.ofEpochMilli(13));
    assertThat(String.join(" ", late.story()))
        .contains(
            "the event time of event e3 (line 4) on partition 1",
            "A lag of 6ms or more would have accepted it.");
    assertThat(late.window().lost()).isOne();
  }

  @Test
  void anOpenWindowNamesThePartitionThatHoldsIt() {
    Tape tape = Timeline.tape().partition(1).events(3).partition(0).events(5, 30, 40).done();

    Explanation open = Run.explain(tape, TUMBLING, new Subject.WindowAt(9, null));

    assertThat(open.window().heldBy()).isEqualTo("1");
    assertThat(open.windowStory())
        .contains("The watermark is 00:00:00.001, and must rise by 9ms to close it.");
    assertThat(statuses(open)).containsExactly("provisional");
    assertThat(open.stall()).isNotNull();
  }

  @Test
  void aWindowThatClosedEmptyHasAClaimForItsFirstCorrectionToReplace() {
    Experiment lenient =
        TUMBLING.withPolicies(List.of(POLICY.withAllowedLateness(Duration.ofMillis(50))));

    Explanation corrected =
        Run.explain(Timeline.tape().events(20, 5, 6).done(), lenient, new Subject.ByLine(3));

    assertThat(statuses(corrected)).containsExactly("superseded", "superseded", "supported");
    assertThat(corrected.window().revisions())
        .extracting(Explanation.RevisionView::count)
        .containsExactly(1L, 2L);
    assertThat(corrected.timeState().time().revision().correctionId())
        .isEqualTo(corrected.timeState().claimState().corrections().get(1).id());
  }

  @Test
  void theEvidenceIsTheSha256OfItsRows() {
    Explanation settled =
        Run.explain(
            Timeline.tape().key("a").events(5, 20).done(), TUMBLING, new Subject.ById("e1"));

    // printf '2:e1,1:a,1:5,1:1,1:1\n' | sha256sum
    assertThat(settled.timeState().claimState().evidence().get(0).fingerprint())
        .isEqualTo("sha256:17798ed20a6c0364316a934139af054b8550d870ac27b79d9f89daa94c3ea02f");
  }

  @Test
  void anEventThatMissesSomeSlidingWindowsIsPartlyLate() {
    Experiment sliding =
        Experiments.of(
            new Sliding(Duration.ofMillis(10), Duration.ofMillis(5), Duration.ZERO),
            List.of(POLICY));

    Explanation partly =
        Run.explain(Timeline.tape().events(13, 7).done(), sliding, new Subject.ById("e2"));

    assertThat(partly.partlyLate()).isTrue();
    assertThat(partly.placements())
        .extracting(Explanation.PlacementView::fate)
        .containsExactly(Trace.Fate.LATE, Trace.Fate.ACCEPTED);
    assertThat(partly.neededLagMs()).isEqualTo(4);
  }

  @Test
  void aSessionThatBridgesTwoSupersedesBoth() {
    Experiment sessions =
        Experiments.of(
            new Sessions(Duration.ofMillis(10)),
            List.of(POLICY.withAllowedLateness(Duration.ofMillis(200))));
    Tape tape = Timeline.tape().events(0, 15, 100, 8).done();

    Explanation bridge = Run.explain(tape, sessions, new Subject.ById("e4"));

    assertThat(statuses(bridge)).containsExactly("superseded", "superseded", "supported");
    assertThat(bridge.timeState().claimState().claims().get(2).supersedes()).hasSize(2);
    assertThat(bridge.window().count()).isEqualTo(3);
    assertThat(bridge.timeState().audit().ok()).isTrue();
    assertThat(Run.explain(tape, sessions, new Subject.WindowAt(12, null)).window())
        .isEqualTo(bridge.window());
  }

  @Test
  void eachWindowsStoryAgreesWithTheSweepAndPassesItsAudit() {
    for (int seed = 0; seed < 60; seed++) {
      var random = new SplittableRandom(seed);
      Tape tape = disorderly(random, 40);
      WindowKind windows =
          seed % 2 == 0
              ? TUMBLING.windows()
              : new Sliding(Duration.ofMillis(20), Duration.ofMillis(5), Duration.ZERO);
      Rules rules = List.of(Rules.values()).get(seed % 3);
      Policy lenient =
          POLICY
              .withAllowedLateness(Duration.ofMillis(random.nextInt(8)))
              .withOnLate(List.of(OnLate.values()).get(random.nextInt(3)))
              .withClock(random.nextBoolean() ? Clock.EVENT : Clock.ARRIVAL);
      Experiment experiment =
          Experiments.of(windows, List.of(rules == Rules.FLINK ? lenient : POLICY))
              .withRules(rules);

      for (WindowOutcome expected :
          Run.compare(new SweepEngine(), tape, experiment).get(0).windows()) {
        Explanation told =
            Run.explain(
                tape, experiment, new Subject.WindowAt(expected.start().toEpochMilli(), null));

        assertThat(told.timeState().audit().ok()).as("seed %d", seed).isTrue();
        assertThat(told.window().status())
            .as("seed %d: %s", seed, expected)
            .isEqualTo(expected.status());
        assertThat(told.window().count() + told.window().lost())
            .as("seed %d", seed)
            .isEqualTo(expected.received());
      }
      for (int id = 1; id <= 40; id++) {
        assertThat(
                Run.explain(tape, experiment, new Subject.ById("e" + id)).timeState().audit().ok())
            .as("seed %d, e%d", seed, id)
            .isTrue();
      }
    }
  }

  @Test
  void theRowsOfEachSessionEqualWhatFlinkPublished() {
    for (int seed = 0; seed < Integer.getInteger("session.tapes", 2); seed++) {
      Tape tape = disorderly(new SplittableRandom(seed), 150);
      Experiment experiment =
          Experiments.of(
              new Sessions(Duration.ofMillis(7)),
              List.of(POLICY.withAllowedLateness(Duration.ofMillis(3 + 9 * (seed % 3)))));
      Playback playback = Run.replay(FlinkEngine.embedded(1), tape, experiment);
      var heard = new ArrayList<Consumer<Trace>>();
      var events = new ArrayList<Event>();
      Run.trace(tape, experiment, layout -> recorder(heard, events));

      for (Event event : events) {
        var follower =
            new SessionFollower(
                experiment,
                SessionFollower.KeyResults.of(playback, event.key()),
                event.eventTimeMillis(),
                event);
        heard.forEach(call -> call.accept(follower));
        WindowHistory history = follower.history();

        assertThat(history.versions())
            .as("seed %d, %s", seed, event.id())
            .isNotEmpty()
            .allMatch(version -> version.count() == version.rows().count());
        assertThat(history.latest().start())
            .as("seed %d, %s", seed, event.id())
            .isEqualTo(history.start());
        assertThat(
                history.versions().stream().mapToInt(version -> version.supersedes().size()).sum())
            .isEqualTo(history.versions().size() - 1);
      }
    }
  }

  private static Trace recorder(List<Consumer<Trace>> heard, List<Event> events) {
    return new Trace() {
      @Override
      public void met(Step step) {
        events.add(step.event());
        heard.add(trace -> trace.met(step));
      }

      @Override
      public void rose(Rise rise) {
        heard.add(trace -> trace.rose(rise));
      }
    };
  }

  private static Tape disorderly(SplittableRandom random, int events) {
    Timeline timeline = Timeline.tape();
    for (int arrival = 40; arrival < 40 + 3 * events; arrival += 3) {
      timeline
          .key("k" + random.nextInt(2))
          .partition(random.nextInt(2))
          .event(arrival - random.nextInt(random.nextBoolean() ? 3 : 40), arrival);
    }
    return timeline.done();
  }

  private static List<String> statuses(Explanation explanation) {
    return explanation.timeState().claimState().claims().stream()
        .map(claim -> Words.of(claim.status()))
        .toList();
  }
}
