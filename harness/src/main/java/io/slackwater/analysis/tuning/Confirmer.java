package io.slackwater.analysis.tuning;

import io.slackwater.analysis.compare.Disagreement;
import io.slackwater.decode.FieldMapping;
import io.slackwater.engine.flink.FlinkEngine;
import io.slackwater.engine.sweep.SweepEngine;
import io.slackwater.event.Event;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Rules;
import io.slackwater.tape.Layout;
import io.slackwater.tape.Provenance;
import io.slackwater.tape.Reading;
import io.slackwater.tape.Tape;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the sweep's choice on real Flink, together with the lag 1 ms below it. */
final class Confirmer {
  private static final long MOST_EVENTS = 500_000;

  private Confirmer() {}

  /**
   * Null where there is nothing to confirm: sessions come from Flink, and other rules are not its
   * own.
   */
  static Tuning.@Nullable Confirmation confirm(
      Tape tape, Experiment experiment, long events, Policy least, Policy rounded) {
    if (experiment.windows().merges() || experiment.rules() != Rules.FLINK) {
      return null;
    }
    Policy justShort = least.lag().isZero() ? least : least.withLag(least.lag().minusMillis(1));
    Experiment check =
        experiment.withPolicies(Stream.of(justShort, least, rounded).distinct().toList());
    var prefix = new Prefix(tape);
    Optional<String> disagreement =
        Disagreement.inOutcomes(
            FlinkEngine.embedded(1).compare(prefix, check).value(),
            new SweepEngine().compare(prefix, check).value());
    return new Tuning.Confirmation(
        Math.min(events, MOST_EVENTS), events <= MOST_EVENTS, disagreement.orElse(null));
  }

  private record Prefix(Tape whole) implements Tape {
    @Override
    public <R> R play(Ids ids, Function<Reading, R> pass) {
      return whole.play(ids, reading -> pass.apply(new Opening(reading)));
    }

    @Override
    public FieldMapping mapping() {
      return whole.mapping();
    }

    @Override
    public Provenance provenance() {
      return whole.provenance();
    }

    @Override
    public void close() {}
  }

  private record Opening(Reading whole) implements Reading {
    @Override
    public Layout layout() {
      return whole.layout();
    }

    @Override
    public @Nullable Event next() {
      Event event = whole.next();
      return event != null && event.position() < MOST_EVENTS ? event : null;
    }
  }
}
