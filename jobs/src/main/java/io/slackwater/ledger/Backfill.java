package io.slackwater.ledger;

import io.slackwater.window.Cause;
import io.slackwater.window.RecordTypes;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** One late event's share of a window, waiting to be folded in. Savepoints hold it by this name. */
public record Backfill<A>(
    long startMillis, long endMillis, A aggregate, long watermarkMillis, Cause cause) {
  static <A> TypeInformation<Backfill<A>> type(TypeInformation<A> aggregate) {
    return RecordTypes.of(Backfill.class, Map.of("aggregate", aggregate));
  }
}
