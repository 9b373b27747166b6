package io.slackwater.cli;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Turns the first Ctrl-C or SIGTERM into a request to stop; a second one ends the process. A
 * shutdown hook would not do: it runs while Flink's own hooks delete the files that a savepoint
 * needs.
 */
final class StopSignal implements AutoCloseable {
  private final CompletableFuture<Boolean> requested = new CompletableFuture<>();
  private final Map<String, Object> replaced = new ConcurrentHashMap<>();

  StopSignal() {
    Runnable request =
        () -> {
          close();
          requested.complete(true);
        };
    for (String name : List.of("INT", "TERM")) {
      handle(name, request).ifPresent(previous -> replaced.put(name, previous));
    }
  }

  /** Completes when the user asks to stop. */
  CompletableFuture<Boolean> requested() {
    return requested;
  }

  @Override
  public void close() {
    replaced.forEach(StopSignal::handle);
    replaced.clear();
  }

  // By reflection, since javac's warning about sun.misc.Signal cannot be suppressed.
  private static Optional<Object> handle(String name, Object handler) {
    try {
      Class<?> signalType = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      Object signalHandler = handler;
      if (handler instanceof Runnable action) {
        var run = MethodHandles.lookup().bind(action, "run", MethodType.methodType(void.class));
        signalHandler =
            MethodHandleProxies.asInterfaceInstance(
                handlerType, MethodHandles.dropArguments(run, 0, signalType));
      }
      Method handle = signalType.getMethod("handle", signalType, handlerType);
      return Optional.of(
          handle.invoke(
              null, signalType.getConstructor(String.class).newInstance(name), signalHandler));
    } catch (ReflectiveOperationException notAllowed) {
      // Under -Xrs, say. The signal then ends the process as it always does.
      return Optional.empty();
    }
  }
}
