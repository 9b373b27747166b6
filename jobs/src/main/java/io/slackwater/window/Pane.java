package io.slackwater.window;

import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.jspecify.annotations.Nullable;

/**
 * The state of one key's window. Savepoints hold it by this name.
 *
 * @param lastWatermarkMillis the watermark that the latest event met
 * @param lastCause that event, if it was behind the watermark
 */
public record Pane<A>(
    A aggregate, long events, long lastWatermarkMillis, @Nullable Cause lastCause) {
  static <A> TypeInformation<Pane<A>> type(TypeInformation<A> aggregate) {
    return RecordTypes.of(Pane.class, Map.of("aggregate", aggregate));
  }
}
