package io.slackwater.ledger;

import io.slackwater.window.RecordTypes;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * One publication of one key's window. Its figures are running totals.
 *
 * @param number counts from 1 for each key and window
 * @param accepted events that came while the window was open
 * @param corrected events that came within allowed lateness
 * @param backfilled late events that were folded in
 */
public record Revision<A>(
    long startMillis,
    long endMillis,
    long number,
    A aggregate,
    long accepted,
    long corrected,
    long backfilled) {
  static <A> TypeInformation<Revision<A>> type(TypeInformation<A> aggregate) {
    return RecordTypes.of(Revision.class, Map.of("aggregate", aggregate));
  }
}
