package io.slackwater.runner;

import static java.util.Objects.requireNonNull;

import io.slackwater.message.RunFailedException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Threads that do tasks ahead of time. Whoever needs a task that none has begun does it instead.
 */
final class Workers implements AutoCloseable {
  static final int CORES = Runtime.getRuntime().availableProcessors();

  private final ExecutorService threads;

  Workers(int count) {
    threads = Executors.newFixedThreadPool(Math.max(1, count));
  }

  void start(FutureTask<?> task) {
    threads.execute(task);
  }

  static <R> R resultOf(FutureTask<R> task) {
    try {
      task.run();
      return task.get();
    } catch (ExecutionException e) {
      throw ExceptionUtils.asRuntimeException(requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RunFailedException("The replay was interrupted.", e);
    }
  }

  /** For a long task to call now and then. */
  void requireOpen() {
    if (threads.isShutdown()) {
      throw new RunFailedException("The replay has ended.");
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
