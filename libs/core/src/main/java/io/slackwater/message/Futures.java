package io.slackwater.message;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Waits for work that is done elsewhere. */
public final class Futures {
  private Futures() {}

  /** A failure is thrown as it was, since its type decides the message and the exit code. */
  public static <R> R join(CompletableFuture<R> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw ExceptionUtils.asRuntimeException(requireNonNull(e.getCause()));
    }
  }
}
