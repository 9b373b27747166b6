package io.slackwater.ledger;

import io.slackwater.policy.Clock;
import io.slackwater.window.RecordTypes;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * An event that one window refused. With sliding windows there is one for each window missed.
 *
 * @param watermarkMillis the Flink watermark that it met; see {@link Clock#shown}
 * @param backfilled whether it was folded into the window all the same
 * @param partly whether another of the event's windows took it
 * @param first whether this is the earliest window that the event missed
 */
public record Late<T>(
    T event,
    String key,
    long startMillis,
    long endMillis,
    long watermarkMillis,
    long neededLagMillis,
    boolean backfilled,
    boolean partly,
    boolean first) {
  public static <T> TypeInformation<Late<T>> type(TypeInformation<T> event) {
    return RecordTypes.of(Late.class, Map.of("event", event));
  }
}
