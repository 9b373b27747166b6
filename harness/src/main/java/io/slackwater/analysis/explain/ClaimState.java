package io.slackwater.analysis.explain;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has been claimed of a window, oldest first. A superseded claim stays as it was made.
 *
 * @param audit of the claims alone
 */
public record ClaimState(
    String contractVersion,
    Artifact artifact,
    List<Claim> claims,
    List<Evidence> evidence,
    List<Correction> corrections,
    Audit.Summary audit) {
  /** The window's result as it now stands. */
  public record Artifact(
      String id,
      String kind,
      String component,
      String title,
      @Nullable Instant createdAt,
      String revision,
      String configFingerprint,
      String dataFingerprint) {}

  /** One count that was, or is, given for the window. */
  public record Claim(
      String id,
      String text,
      String kind,
      Status status,
      List<String> evidenceIds,
      @Nullable Instant asOf,
      Author authoredBy,
      Scope scope,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> supersedes) {
    /** Provisional while the window is open. */
    public enum Status {
      PROVISIONAL,
      SUPPORTED,
      SUPERSEDED
    }
  }

  /** The rows behind a claim. */
  public record Evidence(
      String id,
      String role,
      String label,
      String fingerprint,
      String dataVersion,
      @Nullable Instant observedAt,
      Scope scope,
      String relationship) {}

  /** The link from old claims to the one that replaced them. */
  public record Correction(
      String id,
      String reason,
      @Nullable Instant createdAt,
      Author createdBy,
      List<String> affectedClaimIds,
      List<String> replacementClaimIds) {}

  /** Who made a claim. */
  public record Author(String kind, String name) {}

  /**
   * What a claim or its evidence covers.
   *
   * @param scenarioId the tape's fingerprint
   * @param key null if it is summed over keys
   * @param windowStartMs since the epoch
   * @param eventCount retractions each take one away
   */
  public record Scope(
      String scenarioId,
      @Nullable String eventId,
      @Nullable String key,
      long windowStartMs,
      long windowEndMs,
      long eventCount) {}
}
