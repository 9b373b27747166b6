package io.slackwater.analysis.explain;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.analysis.explain.ClaimState.Claim;
import io.slackwater.engine.Run;
import io.slackwater.policy.OnLate;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiments;
import io.slackwater.replay.Timeline;
import io.slackwater.window.Tumbling;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each check fails when the state is tampered with, and no other check does. */
class AuditTest {
  private final TimeState state =
      Run.explain(
              Timeline.tape().events(1, 12, 2).done(),
              Experiments.of(
                  Tumbling.of(Duration.ofMillis(10)),
                  List.of(Policy.ofLag(Duration.ZERO).withOnLate(OnLate.BACKFILL))),
              new Subject.ById("e3"))
          .timeState();
  private final ClaimState claims = state.claimState();

  @Test
  void settledShortOfTheWatermarkFails() {
    assertThat(failed(withWatermark(10), claims)).isEmpty();
    assertThat(failed(withWatermark(9), claims)).containsExactly("settled-only-past-the-watermark");
  }

  @Test
  void aCountThatDiffersFromItsEvidenceFails() {
    Claim last = claims.claims().get(1);
    var inflated =
        new Claim(
            last.id(),
            last.text(),
            last.kind(),
            last.status(),
            claims.claims().get(0).evidenceIds(),
            last.asOf(),
            last.authoredBy(),
            last.scope(),
            last.supersedes());

    assertThat(
            failed(
                state.time(),
                with(List.of(claims.claims().get(0), inflated), claims.corrections())))
        .containsExactly("counts-equal-the-evidence");
  }

  @Test
  void aSupersededClaimWithNoSuccessorOrNoCorrectionFails() {
    assertThat(failed(state.time(), with(claims.claims().subList(0, 1), claims.corrections())))
        .containsExactly("superseded-claims-have-successors");
    assertThat(failed(state.time(), with(claims.claims(), List.of())))
        .containsExactly("superseded-claims-have-successors");
  }

  private TimeFacts withWatermark(long millis) {
    TimeFacts time = state.time();
    return new TimeFacts(
        time.eventTime(),
        time.observedAt(),
        time.ingestedAt(),
        time.freshness(),
        new TimeFacts.Watermark(Instant.ofEpochMilli(millis), "", 0),
        time.window(),
        time.completeness(),
        time.revision(),
        time.sources());
  }

  private ClaimState with(List<Claim> changed, List<ClaimState.Correction> corrections) {
    return new ClaimState(
        claims.contractVersion(),
        claims.artifact(),
        changed,
        claims.evidence(),
        corrections,
        claims.audit());
  }

  private static List<String> failed(TimeFacts time, ClaimState claims) {
    Audit audit = Audit.of(time, claims, 0);
    List<String> failed =
        audit.checks().stream().filter(check -> !check.ok()).map(Audit.Check::id).toList();
    assertThat(audit.ok()).isEqualTo(failed.isEmpty());
    return failed;
  }
}
