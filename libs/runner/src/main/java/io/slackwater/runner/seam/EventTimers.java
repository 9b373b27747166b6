package io.slackwater.runner.seam;

import static java.util.stream.Collectors.toSet;

import io.slackwater.time.Instants;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.state.KeyedStateCheckpointOutputStream;
import org.apache.flink.streaming.api.operators.InternalTimeServiceManager;
import org.apache.flink.streaming.api.operators.InternalTimeServiceManagerImpl;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.InternalTimerServiceImpl;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.operators.windowing.WindowOperator;
import org.jspecify.annotations.Nullable;

/** Flink's own event-time timers, watched so that a row can be traced to the one that fired it. */
public final class EventTimers {
  /** The name of the timers that a process function sets. */
  private static final String OF_FUNCTIONS = "user-timers";

  private final Map<Integer, Long> waiting = new HashMap<>();
  private final Set<Integer> fired = new HashSet<>();
  private final List<InternalTimerServiceImpl<?, ?>> services = new ArrayList<>();
  private long firingMillis = Instants.NONE;

  private boolean ended;

  /**
   * The timestamp of the timer that is now firing furthest downstream; {@link Instants#NONE} if
   * none is.
   */
  public long firingMillis() {
    return firingMillis;
  }

  /** The steps in which one has fired, before the tape's end or at it. */
  public Set<Integer> everFired() {
    return Stream.concat(fired.stream(), waiting.keySet().stream()).collect(toSet());
  }

  /** The steps in which one fired before the tape ended. */
  public Set<Integer> fired() {
    return fired;
  }

  /** What fires from now on was still waiting when the tape ended. */
  public void tapeEnded() {
    ended = true;
  }

  /** For each step that was waiting then, the watermark that it needed next. */
  public Map<Integer, Long> waiting() {
    return waiting;
  }

  /** How many timers are set, of either kind. */
  long count() {
    return services.stream()
        .mapToLong(it -> (long) it.numEventTimeTimers() + it.numProcessingTimeTimers())
        .sum();
  }

  // A proxy, since the provider's one method has other parameters in each release.
  InternalTimeServiceManager.Provider of(int node, Optional<OperatorWatch> watch) {
    return (InternalTimeServiceManager.Provider)
        Proxy.newProxyInstance(
            InternalTimeServiceManager.class.getClassLoader(),
            new Class<?>[] {InternalTimeServiceManager.Provider.class},
            (proxy, create, arguments) ->
                new Watched<>(
                    node,
                    watch,
                    (InternalTimeServiceManager<?>)
                        InternalTimeServiceManagerImpl.class
                            .getMethod(create.getName(), create.getParameterTypes())
                            .invoke(null, arguments)));
  }

  private final class Watched<K> implements InternalTimeServiceManager<K> {
    private final int node;
    private final Optional<OperatorWatch> watch;
    private final InternalTimeServiceManager<K> flink;
    private @Nullable InternalTimerService<?> ofFunction;
    private long lastMillis = Long.MAX_VALUE;

    Watched(int node, Optional<OperatorWatch> watch, InternalTimeServiceManager<K> flink) {
      this.watch = watch;
      this.node = node;
      this.flink = flink;
    }

    @Override
    public <N> InternalTimerService<N> getInternalTimerService(
        String name,
        TypeSerializer<K> keys,
        TypeSerializer<N> namespaces,
        Triggerable<K, N> owner) {
      InternalTimerService<N> service =
          flink.getInternalTimerService(
              name,
              keys,
              namespaces,
              new Triggerable<>() {
                @Override
                public void onEventTime(InternalTimer<K, N> timer) throws Exception {
                  if (timer.getTimestamp() <= lastMillis
                      || timer.getTimestamp() == Long.MAX_VALUE) {
                    if (ended) {
                      waiting.merge(node, timer.getTimestamp(), Math::min);
                    } else {
                      fired.add(node);
                    }
                    long upstreamMillis = firingMillis;
                    firingMillis = timer.getTimestamp();
                    watch.ifPresent(it -> it.firing(timer));
                    owner.onEventTime(timer);
                    watch.ifPresent(it -> it.firing(null));
                    firingMillis = upstreamMillis;
                  }
                }

                @Override
                public void onProcessingTime(InternalTimer<K, N> timer) throws Exception {
                  owner.onProcessingTime(timer);
                }
              });
      if (service instanceof InternalTimerServiceImpl<?, ?> counted) {
        services.add(counted);
      }
      boolean isUsers = name.equals(OF_FUNCTIONS) || owner instanceof WindowOperator;
      // Timers with asynchronous state cannot be listed.
      boolean isAsync =
          ClassUtils.getAllInterfaces(owner.getClass()).stream()
              .anyMatch(type -> type.getSimpleName().equals("AsyncKeyOrderedProcessingOperator"));
      ofFunction = isUsers && !isAsync ? service : ofFunction;
      return service;
    }

    // A function or trigger that sets each timer from the one before would never finish.
    @Override
    public void advanceWatermark(Watermark watermark) throws Exception {
      if (watermark.getTimestamp() == Long.MAX_VALUE && ofFunction != null) {
        lastMillis = Long.MIN_VALUE;
        ofFunction.forEachEventTimeTimer(
            (namespace, millis) ->
                lastMillis = millis == Long.MAX_VALUE ? lastMillis : Math.max(lastMillis, millis));
      }
      watch.ifPresent(it -> it.advanced(watermark.getTimestamp()));
      flink.advanceWatermark(watermark);
    }

    @Override
    public boolean tryAdvanceWatermark(Watermark watermark, ShouldStopAdvancingFn stop)
        throws Exception {
      advanceWatermark(watermark);
      return true;
    }

    @Override
    public void snapshotToRawKeyedState(KeyedStateCheckpointOutputStream out, String operator)
        throws Exception {
      flink.snapshotToRawKeyedState(out, operator);
    }
  }
}
