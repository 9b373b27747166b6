package io.slackwater.analysis.explain;

import org.jspecify.annotations.Nullable;

/** What to explain. */
public sealed interface Subject {
  /** The first event with this id. */
  record ById(String id) implements Subject {}

  /** The event whose record starts on this line. */
  record ByLine(long line) implements Subject {}

  /**
   * The window that holds this time; of several, the one that starts last.
   *
   * @param key null for all keys together, or for sessions the first key that has one then
   */
  record WindowAt(long millis, @Nullable String key) implements Subject {}
}
