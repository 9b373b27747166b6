package io.slackwater.engine.sweep;

import static java.util.Objects.requireNonNull;

import io.slackwater.event.Event;
import io.slackwater.event.Role;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Fates;
import io.slackwater.replay.Observer;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.PartAmounts;
import io.slackwater.replay.WindowOutcome;
import io.slackwater.replay.WindowStatus;
import io.slackwater.replay.WorstHit;
import io.slackwater.scenario.NamedPolicy;
import io.slackwater.tape.Layout;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** All the policies that share a frontier, counted at once. */
final class Sweep implements Observer<Function<NamedPolicy, Outcome>> {
  private final Thresholds thresholds;
  private final Tasks<Counting> tasks;
  private final long[] pairs;

  /** +1 at the bucket of an event's least needed lag and −1 at that of its greatest. */
  private final long[] partlyLateSteps;

  private final Map<WorstHit.Group, LateCounts> losses = new EnumMap<>(WorstHit.Group.class);
  private final int firstLateBucket;
  private final @Nullable BucketValues values;
  private final @Nullable PartAmounts parts;

  Sweep(Experiment experiment, List<Policy> given, Layout layout) {
    List<Policy> policies = given.stream().map(NeededLagCalculator::fixedPartOf).toList();
    thresholds = new Thresholds(policies);
    pairs = new long[thresholds.buckets()];
    partlyLateSteps = new long[thresholds.buckets()];
    values = layout.has(Role.VALUE) ? new BucketValues(thresholds.buckets()) : null;
    parts = experiment.basis().each() == null ? null : new PartAmounts(experiment.basis());
    Function<String, Counting> sinks =
        task -> new Counting(new WindowTallies(experiment, policies));
    tasks = new Tasks<>(experiment, given.get(0), layout, sinks);
    for (WorstHit.Group group : WorstHit.Group.values()) {
      losses.put(group, new LateCounts());
    }
    firstLateBucket =
        experiment.totalsOnly()
            ? Integer.MAX_VALUE
            : policies.stream()
                    .mapToInt(policy -> thresholds.boundsOf(policy).corrected())
                    .min()
                    .orElseThrow()
                + 1;
  }

  @Override
  public boolean hearsFiltered() {
    return true;
  }

  @Override
  public void observe(List<Event> events) {
    tasks.feed(events);
  }

  @Override
  public Function<NamedPolicy, Outcome> finish() {
    tasks.runToSnapshot();
    Arrays.parallelPrefix(pairs, Long::sum);
    Arrays.parallelPrefix(partlyLateSteps, Long::sum);
    if (values != null) {
      values.accumulate();
    }
    var worst =
        new EnumMap<WorstHit.Group, NavigableMap<Integer, List<WorstHit.Loss>>>(
            WorstHit.Group.class);
    losses.forEach((group, counts) -> worst.put(group, counts.worstFromEachBucket()));
    return named -> {
      Policy fixed = NeededLagCalculator.fixedPartOf(named.policy());
      Duration lag = fixed.lag();
      Thresholds.Bounds bounds = thresholds.boundsOf(fixed);
      WorstHit worstHit =
          WorstHit.of(
              group -> {
                var entry = requireNonNull(worst.get(group)).higherEntry(bounds.corrected());
                return entry == null ? List.of() : entry.getValue();
              });
      return new Outcome(
          named,
          tasks.lagMillis(named.policy()),
          totals(bounds, lag),
          values == null ? null : values.fates(bounds),
          tasks.watermark(lag),
          windows(bounds, lag),
          worstHit,
          parts == null ? List.of() : parts.worstBeyond(bounds.backfilled()));
    };
  }

  private Fates totals(Thresholds.Bounds bounds, Duration lag) {
    long received = pairs[pairs.length - 1];
    long accepted = pairs[bounds.accepted()];
    long taken = pairs[bounds.corrected()];
    long pending = tasks.all().stream().mapToLong(task -> task.sink().windows.pending(lag)).sum();
    return Fates.of(
        accepted,
        taken - accepted,
        received - taken,
        pending,
        pairs[bounds.backfilled()] - taken,
        partlyLateSteps[bounds.corrected()]);
  }

  private List<WindowOutcome> windows(Thresholds.Bounds bounds, Duration lag) {
    var byStart = new TreeMap<Instant, WindowOutcome>();
    tasks.all().stream()
        .flatMap(task -> task.sink().windows.outcomes(bounds, lag))
        .forEach(window -> byStart.merge(window.start(), window, Sweep::acrossTasks));
    return List.copyOf(byStart.values());
  }

  /** A window is open until every partition has closed its part. */
  private static WindowOutcome acrossTasks(WindowOutcome one, WindowOutcome other) {
    Long published =
        one.published() == null || other.published() == null
            ? null
            : Long.valueOf(one.published() + other.published());
    Long wait = ObjectUtils.max(one.waitMs(), other.waitMs());
    return new WindowOutcome(
        one.start(),
        one.end(),
        one.received() + other.received(),
        one.accepted() + other.accepted(),
        one.corrected() + other.corrected(),
        one.late() + other.late(),
        published,
        WindowStatus.of(published == null, one.corrected() + other.corrected()),
        published == null ? null : wait,
        List.of());
  }

  private final class Counting implements NeededLagCalculator.Sink {
    final WindowTallies windows;
    private int firstBucket = -1;
    private int lastBucket;

    Counting(WindowTallies windows) {
      this.windows = windows;
    }

    @Override
    public void met(
        Event event, long startMillis, long endMillis, long wholeLagMillis, long tunedMillis) {
      long neededLagMillis = Math.max(0, wholeLagMillis - tunedMillis);
      int bucket = thresholds.bucketOf(neededLagMillis);
      pairs[bucket]++;
      if (values != null) {
        values.add(event, bucket);
      }
      if (parts != null) {
        parts.add(event, bucket);
      }
      windows.add(startMillis, endMillis, neededLagMillis, bucket, event.weight());
      if (bucket >= firstLateBucket) {
        losses.forEach((group, counts) -> counts.add(group.nameOf(event), bucket));
      }
      firstBucket = Math.max(firstBucket, bucket);
      lastBucket = bucket;
    }

    @Override
    public void placed(Event event, Frontier frontier, long tunedMillis, long nowMillis) {
      if (firstBucket > lastBucket) {
        partlyLateSteps[lastBucket]++;
        partlyLateSteps[firstBucket]--;
      }
      firstBucket = -1;
    }

    @Override
    public void rose(Frontier frontier, long reachMillis, long nowMillis) {
      windows.reach(reachMillis, nowMillis);
    }
  }
}
