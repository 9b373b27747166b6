package io.slackwater.replay;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.slackwater.ledger.Kind;
import io.slackwater.window.Cause;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One revision of one key's window. Count and sum are running totals.
 *
 * @param sum null if the tape has no value field
 * @param supersedes the revision before it, or the sessions that it swallowed
 * @param cause the event that set it off; null if the watermark did
 */
public record Publication(
    String key,
    Instant start,
    Instant end,
    long count,
    @Nullable BigDecimal sum,
    long revision,
    Kind kind,
    Instant watermark,
    List<Earlier> supersedes,
    @JsonIgnore @Nullable Cause cause) {
  /** A publication that a later one replaces. */
  public record Earlier(Instant start, Instant end, long revision, long count) {}

  @JsonProperty
  public String reason() {
    return kind.reason(cause);
  }
}
