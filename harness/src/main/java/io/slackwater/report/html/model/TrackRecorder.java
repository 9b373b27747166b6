package io.slackwater.report.html.model;

import io.slackwater.analysis.explain.Story;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Trace;
import io.slackwater.time.Instants;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Records one policy's pass over the excerpt, to make its {@link Track}. */
final class TrackRecorder implements Trace {
  private final Experiment experiment;
  private final ExcerptRange range;
  private final Balls sample;
  private final CorrectionLog ledger;

  /** The times at which a lid or a hatch is still to close. */
  private final NavigableSet<Long> deadlines = new TreeSet<>();

  private final List<SampledPlacement.Lift> closings = new ArrayList<>();
  private final List<SampledPlacement> justDropped = new ArrayList<>();
  private SampledPlacement.@Nullable Lift lastLift;
  private long lastWatchedMillis = Instants.NONE;
  private long events;

  /** {@code ledger} must hear of each event before the recorder does. */
  TrackRecorder(Experiment experiment, ExcerptRange range, Balls sample, CorrectionLog ledger) {
    this.experiment = experiment;
    this.range = range;
    this.sample = sample;
    this.ledger = ledger;
    range.ends().forEach(this::watch);
  }

  @Override
  public void met(Step step) {
    events++;
    justDropped.clear();
    for (int window = 0; window < step.placements().size(); window++) {
      Placement placement = step.placements().get(window);
      if (range.holds(step, placement)) {
        var drop =
            new SampledPlacement(
                new SampledPlacement.Id(events, window),
                step,
                ledger.causedBy(step, placement),
                lastLift);
        justDropped.add(drop);
        sample.offer(drop);
        watch(placement.endMillis());
      }
    }
  }

  @Override
  public void rose(Rise rise) {
    if (!rise.task().equals(range.task())) {
      return;
    }
    boolean movesLid = !deadlines.isEmpty() && deadlines.first() <= rise.closedThroughMillis();
    var lift =
        new SampledPlacement.Lift(
            lastLift == null ? 0 : lastLift.number() + 1, events, rise, movesLid);
    if (movesLid) {
      deadlines.headSet(rise.closedThroughMillis(), true).clear();
      closings.add(lift);
    }
    for (SampledPlacement drop : justDropped) {
      if (drop.step.nowMillis() == rise.nowMillis()) {
        drop.after = lift;
      }
    }
    lastLift = lift;
  }

  Track track() {
    List<SampledPlacement> drops = sample.drops();
    List<Track.Bin> bins =
        drops.stream()
            .map(this::binOf)
            .distinct()
            .sorted(Comparator.comparingLong(Track.Bin::endMs))
            .toList();
    var balls = new ArrayList<Track.Ball>();
    var lifts = new TreeSet<>(Comparator.comparingLong(SampledPlacement.Lift::number));
    lifts.addAll(closings);
    for (SampledPlacement drop : drops) {
      int bin = bins.indexOf(binOf(drop));
      List<String> story = Story.of(experiment, drop.step);
      balls.add(new Track.Ball(bin, drop.placement.fate(), story, Correction.allOf(drop.caused)));
      Optional.ofNullable(drop.before).ifPresent(lifts::add);
      Optional.ofNullable(drop.after).ifPresent(lifts::add);
    }
    return new Track(bins, balls, lifts.stream().map(lift -> among(drops, lift)).toList());
  }

  private void watch(long endMillis) {
    if (endMillis == lastWatchedMillis) {
      return;
    }
    lastWatchedMillis = endMillis;
    long closedThrough = lastLift == null ? Instants.NONE : lastLift.rise().closedThroughMillis();
    long expiry = endMillis + experiment.policy().allowedLateness().toMillis();
    for (long deadline : new long[] {endMillis, expiry}) {
      if (deadline > closedThrough) {
        deadlines.add(deadline);
      }
    }
  }

  private Track.Bin binOf(SampledPlacement drop) {
    String key = experiment.windows().merges() ? Shown.name(drop.step.event().key()) : "";
    return new Track.Bin(drop.placement.startMillis(), drop.placement.endMillis(), key);
  }

  private static Track.Rise among(List<SampledPlacement> drops, SampledPlacement.Lift lift) {
    Rise rise = lift.rise();
    return new Track.Rise(
        drops.stream().filter(drop -> drop.id.ordinal() <= lift.events()).count(),
        rise.nowMillis() == Instants.NONE ? lift.events() : rise.nowMillis(),
        rise.watermark().toEpochMilli(),
        rise.closedThroughMillis(),
        lift.movesLid());
  }
}
