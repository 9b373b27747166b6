package io.slackwater.analysis.explain;

import io.slackwater.analysis.explain.ClaimState.Claim;
import io.slackwater.analysis.explain.ClaimState.Correction;
import io.slackwater.analysis.explain.ClaimState.Evidence;
import io.slackwater.replay.WindowStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;

/**
 * Checks of a time state against itself. Each check passes or fails, so {@code warn}, {@code
 * manual} and {@code unknown} are 0.
 */
public record Audit(boolean ok, int fail, int warn, int manual, int unknown, List<Check> checks) {
  /** One rule, and whether it holds. */
  public record Check(String id, boolean ok) {}

  /** The counts alone. */
  public record Summary(boolean ok, int fail, int warn) {}

  /** The watermark closes a window when it is within {@code earlyMillis} of its end. */
  static Audit of(TimeFacts time, ClaimState state, long earlyMillis) {
    var checks = new ArrayList<Check>();
    checks.add(
        new Check(
            "settled-only-past-the-watermark",
            settledOnlyIfPassed(time, state.claims(), earlyMillis)));
    checks.addAll(claimChecks(state.claims(), state.evidence(), state.corrections()));
    int failed = failures(checks);
    return new Audit(failed == 0, failed, 0, 0, 0, checks);
  }

  static Summary ofClaims(
      List<Claim> claims, List<Evidence> evidence, List<Correction> corrections) {
    int failed = failures(claimChecks(claims, evidence, corrections));
    return new Summary(failed == 0, failed, 0);
  }

  private static List<Check> claimChecks(
      List<Claim> claims, List<Evidence> evidence, List<Correction> corrections) {
    return List.of(
        new Check("counts-equal-the-evidence", countsEqual(claims, evidence)),
        new Check("superseded-claims-have-successors", haveSuccessors(claims, corrections)));
  }

  private static boolean settledOnlyIfPassed(TimeFacts time, List<Claim> claims, long earlyMillis) {
    boolean settled =
        time.completeness().status() == TimeFacts.Completeness.Status.SETTLED
            || time.window().status() != WindowStatus.OPEN
            || claims.stream().anyMatch(claim -> claim.status() == Claim.Status.SUPPORTED);
    Instant watermark = time.watermark().value();
    return !settled
        || (watermark != null && !watermark.plusMillis(earlyMillis).isBefore(time.window().end()));
  }

  private static boolean countsEqual(List<Claim> claims, List<Evidence> evidence) {
    var counts = new HashMap<String, Long>();
    evidence.forEach(each -> counts.put(each.id(), each.scope().eventCount()));
    return claims.stream()
        .allMatch(
            claim ->
                !claim.evidenceIds().isEmpty()
                    && claim.evidenceIds().stream()
                        .allMatch(
                            id -> Objects.equals(counts.get(id), claim.scope().eventCount())));
  }

  /** A successor names the old claim, and a correction links the two. */
  private static boolean haveSuccessors(List<Claim> claims, List<Correction> corrections) {
    var successors = new HashMap<String, String>();
    claims.forEach(claim -> claim.supersedes().forEach(old -> successors.put(old, claim.id())));
    var linked = new HashSet<String>();
    for (Correction correction : corrections) {
      correction.affectedClaimIds().stream()
          .filter(
              old ->
                  successors.containsKey(old)
                      && correction.replacementClaimIds().contains(successors.get(old)))
          .forEach(linked::add);
    }
    return claims.stream()
        .allMatch(
            claim -> claim.status() != Claim.Status.SUPERSEDED || linked.contains(claim.id()));
  }

  private static int failures(List<Check> checks) {
    return (int) checks.stream().filter(check -> !check.ok()).count();
  }
}
