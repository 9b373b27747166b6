package io.slackwater.message;

import org.apache.commons.lang3.exception.ExceptionUtils;

/** Flink and thread pools wrap a full heap in other failures, which would blame the input. */
public final class OutOfMemory {
  private OutOfMemory() {}

  public static void rethrowIfBehind(Throwable thrown) {
    if (ExceptionUtils.getRootCause(thrown) instanceof OutOfMemoryError cause) {
      throw cause;
    }
  }
}
