package io.slackwater.analysis.compare;

import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.TapeSummary;
import io.slackwater.replay.Trace;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * An earlier tape under the same policies.
 *
 * @param sources those that came, went or are late more or less often, under the first policy; the
 *     greatest change first, and at most ten
 */
public record Baseline(TapeSummary tape, List<Entry> policies, List<SourceChange> sources) {
  private static final int MOST_SOURCES = 10;

  /** In standard errors. Chance passes it for about one source in 400. */
  private static final double BEYOND_CHANCE = 3;

  /** One policy's totals. */
  public record Entry(String name, Comparison.Totals totals) {}

  /** What one source, or one partition where there are none, sent on one tape. */
  public record Counts(long received, long late) {
    static final Counts NONE = new Counts(0, 0);

    Counts plus(Counts other) {
      return new Counts(received + other.received, late + other.late);
    }

    double share() {
      return received == 0 ? 0 : (double) late / received;
    }
  }

  /** A source on the earlier tape, and on this one. */
  public record SourceChange(String name, Counts before, Counts now) {
    /** How many late events the change accounts for. */
    double size() {
      return now.received() == 0
          ? before.late()
          : Math.abs(now.share() - before.share()) * now.received();
    }

    boolean isReal() {
      double pooled = before.plus(now).share();
      return before.received() == 0
          || now.received() == 0
          || Math.abs(now.share() - before.share())
              > BEYOND_CHANCE
                  * Math.sqrt(
                      pooled * (1 - pooled) * (1.0 / before.received() + 1.0 / now.received()));
    }
  }

  /** Counts each source's late events under the first policy, in the driver's next pass. */
  public static CompletableFuture<Map<String, Counts>> countSources(
      Engine engine, TapeDriver tape, Experiment experiment) {
    return engine
        .tracer(tape, experiment)
        .trace(layout -> new SourceCounts(new HashMap<>()))
        .thenApply(traced -> traced.trace().bySource());
  }

  public static Baseline of(
      TapeSummary tape,
      List<Outcome> outcomes,
      Map<String, Counts> before,
      Map<String, Counts> now) {
    return new Baseline(
        tape,
        outcomes.stream()
            .map(
                each ->
                    new Entry(
                        each.named().name(), new Comparison.Totals(each.totals(), each.value())))
            .toList(),
        Stream.concat(before.keySet().stream(), now.keySet().stream())
            .distinct()
            .map(
                name ->
                    new SourceChange(
                        name,
                        before.getOrDefault(name, Counts.NONE),
                        now.getOrDefault(name, Counts.NONE)))
            .filter(change -> !change.name().isEmpty() && change.isReal())
            .sorted(
                Comparator.comparingDouble(SourceChange::size)
                    .reversed()
                    .thenComparing(SourceChange::name))
            .limit(MOST_SOURCES)
            .toList());
  }

  private record SourceCounts(Map<String, Counts> bySource) implements Trace {
    @Override
    public void met(Step step) {
      String source = step.event().feed();
      if (bySource.size() < TapeSummary.MOST_FEEDS || bySource.containsKey(source)) {
        long late = step.placements().stream().filter(each -> each.fate() == Fate.LATE).count();
        bySource.merge(source, new Counts(step.placements().size(), late), Counts::plus);
      }
    }
  }
}
