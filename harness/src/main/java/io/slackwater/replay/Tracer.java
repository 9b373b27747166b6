package io.slackwater.replay;

import io.slackwater.tape.Layout;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Traces one policy, as often as it is asked to. */
public interface Tracer {
  /** The trace that heard the whole tape, and how things stood at the snapshot. */
  record Traced<T extends Trace>(T trace, Trace.End end) {}

  /** Joins the driver's next pass. {@code traces} must make a new trace each time. */
  <T extends Trace> CompletableFuture<Traced<T>> trace(Function<Layout, T> traces);

  /**
   * As {@link #trace}, but it may share a turn with the policy's other such traces. That saves
   * work, where a trace needs neither a core of its own nor its place in the pass's order.
   */
  default <T extends Trace> CompletableFuture<Traced<T>> traceWithOthers(
      Function<Layout, T> traces) {
    return trace(traces);
  }

  /** The publications, where they cannot be worked out from a trace; else null. */
  default @Nullable Playback playback() {
    return null;
  }
}
