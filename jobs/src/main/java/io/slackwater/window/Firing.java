package io.slackwater.window;

import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.jspecify.annotations.Nullable;

/**
 * What Flink's window operator emitted for one key and window.
 *
 * @param cause the event that made a closed window fire again; null if the watermark fired it
 */
public record Firing<A>(
    String key,
    long startMillis,
    long endMillis,
    A aggregate,
    long events,
    long watermarkMillis,
    @Nullable Cause cause) {
  public static <A> TypeInformation<Firing<A>> type(TypeInformation<A> aggregate) {
    return RecordTypes.of(Firing.class, Map.of("aggregate", aggregate));
  }
}
