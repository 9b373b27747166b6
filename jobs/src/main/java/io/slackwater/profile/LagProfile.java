package io.slackwater.profile;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.slackwater.window.StateRules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one task's events needed over one interval. This is both the published record and the saved
 * state, so the component names are a format.
 *
 * @param at when it was published, in ISO-8601
 * @param intervalMs how often the job's profiles show
 * @param lagMs null for a lag that tunes itself
 * @param sources those with the most late events
 */
public record LagProfile(
    String schema,
    String job,
    String at,
    long intervalMs,
    String freshnessTopic,
    StateRules rules,
    @Nullable Long lagMs,
    Counts totals,
    List<Bucket> neededLags,
    List<LateSource> sources) {

  public static final String SCHEMA = "slackwater.profile/1";

  /** Each event counts once for each of its windows. The lost are the late ones not backfilled. */
  public record Counts(long received, long accepted, long corrected, long late, long lost) {
    public static final Counts NONE = new Counts(0, 0, 0, 0, 0);

    public Counts plus(Counts more) {
      return new Counts(
          received + more.received,
          accepted + more.accepted,
          corrected + more.corrected,
          late + more.late,
          lost + more.lost);
    }
  }

  /** So many needed this lag, or at most 1% less. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  public record Bucket(long lagMs, long count) {}

  /** At least so many of its events were late. */
  public record LateSource(String name, long late) {}

  LagProfile publishedAt(String time) {
    return new LagProfile(
        schema, job, time, intervalMs, freshnessTopic, rules, lagMs, totals, neededLags, sources);
  }
}
