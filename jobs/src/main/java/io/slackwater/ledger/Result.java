package io.slackwater.ledger;

import io.slackwater.policy.Clock;
import io.slackwater.window.Cause;
import io.slackwater.window.RecordTypes;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.jspecify.annotations.Nullable;

/**
 * A publication, and the ones that it replaces.
 *
 * @param watermarkMillis Flink's watermark at the time; see {@link Clock#shown}
 * @param supersedes this window's previous revision, or the sessions that this one swallowed
 * @param cause the event that set it off; null if the watermark did
 */
public record Result<A>(
    String key,
    Revision<A> revision,
    Kind kind,
    long watermarkMillis,
    List<Revision<A>> supersedes,
    @Nullable Cause cause) {
  public static <A> TypeInformation<Result<A>> type(TypeInformation<A> aggregate) {
    TypeInformation<Revision<A>> revision = Revision.type(aggregate);
    return RecordTypes.of(
        Result.class, Map.of("revision", revision, "supersedes", Types.LIST(revision)));
  }

  /** Why it was published, in words. */
  public String reason() {
    return kind.reason(cause);
  }
}
