package io.slackwater.engine.sweep;

import static java.util.Objects.requireNonNull;

import io.slackwater.decode.EventDetail;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.Trace;
import io.slackwater.replay.Tracer.Traced;
import io.slackwater.tape.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** Traces of one policy that join the same pass, so that its steps are worked out only once. */
final class TraceGroup {
  private final List<Function<Layout, Trace>> members = new ArrayList<>();
  private final CompletableFuture<Trace.End> end;

  /** Once {@code onStart} has run, it is too late to join. */
  TraceGroup(TapeDriver tape, Experiment experiment, Runnable onStart) {
    end =
        tape.observe(
            EventDetail.ALL,
            layout -> {
              onStart.run();
              Trace all =
                  members.stream().map(each -> each.apply(layout)).reduce(Both::new).orElseThrow();
              return SweepTrace.of(experiment, layout, all, Function.identity());
            });
  }

  <T extends Trace> CompletableFuture<Traced<T>> join(Function<Layout, T> traces) {
    var latest = new AtomicReference<T>();
    members.add(layout -> latest.updateAndGet(unused -> traces.apply(layout)));
    return end.thenApply(ended -> new Traced<>(requireNonNull(latest.get()), ended));
  }

  private record Both(Trace first, Trace second) implements Trace {
    @Override
    public void met(Step step) {
      first.met(step);
      second.met(step);
    }

    @Override
    public void rose(Rise rise) {
      first.rose(rise);
      second.rose(rise);
    }
  }
}
