package io.slackwater.scenario.generate;

import io.slackwater.event.Event;
import io.slackwater.time.Instants;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * Makes a tape's events. It draws arrivals and works back to when each event happened, so nothing
 * waits in a queue and memory does not grow with the tape. Its times count from the tape's start.
 */
final class Generator implements Iterator<Event> {
  private static final double BACKFILL_STARTS_AT = 0.4;
  private static final int BACKFILLED_PER_LIVE_EVENT = 20;
  private static final int BACKFILL_SOURCE = -1;
  private static final int MOST_CENTS = 10_000;

  private final TapeSpec spec;
  private final Disorder disorder;
  private final SeededRandom random;
  private final Outages outages;
  private final double delaySpread;
  private double nowMillis;
  private long made;

  private Backlog catchingUp = Backlog.NONE;
  private int catchingUpSource;
  private @Nullable Backlog backfill;
  private int backfillsDue;

  Generator(TapeSpec spec) {
    this.spec = spec;
    this.disorder = spec.disorder();
    this.random = new SeededRandom(spec.seed());
    this.outages = new Outages(spec, random);
    this.delaySpread =
        spec.delay().isZero()
            ? 0
            : SeededRandom.spreadFor((double) spec.delayP99().toMillis() / spec.delay().toMillis());
  }

  @Override
  public boolean hasNext() {
    return made < spec.events();
  }

  @Override
  public Event next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Event event;
    do {
      event = attempt();
    } while (event == null);
    made++;
    return event;
  }

  /** Null if what would have been sent now is held back or lost. */
  private @Nullable Event attempt() {
    if (!catchingUp.isEmpty()) {
      return event(catchingUpSource, catchingUp.take());
    }
    if (backfill != null && !backfill.isEmpty() && backfillsDue-- > 0) {
      return event(BACKFILL_SOURCE, backfill.take());
    }
    nowMillis += random.exponential(1000 / spec.rate());
    backfillsDue = BACKFILLED_PER_LIVE_EVENT;
    if (backfill == null && made >= spec.events() * BACKFILL_STARTS_AT) {
      double age = (double) disorder.backfillAge().toMillis();
      long count = Math.round(spec.events() * disorder.backfillShare());
      backfill = new Backlog(count, nowMillis - age, nowMillis - age / 2);
    }
    int source = random.below(spec.sources());
    if (isDead(source) || outages.keeps(source, nowMillis)) {
      return null;
    }
    catchingUp = outages.release(source, nowMillis);
    catchingUpSource = source;
    return event(
        source, nowMillis - random.logNormal((double) spec.delay().toMillis(), delaySpread));
  }

  private @Nullable Event event(int source, double happenedMillis) {
    int key = random.below(spec.keys());
    // As in Kafka, a key keeps to one partition, unless that would leave some of them empty.
    int partition =
        spec.keys() >= spec.partitions()
            ? key % spec.partitions()
            : random.below(spec.partitions());
    if (isQuiet(partition)) {
      return null;
    }
    double skewMillis = source == 0 ? (double) disorder.skew().toMillis() : 0;
    return new Event(
        instant(happenedMillis + skewMillis),
        instant(nowMillis),
        Instants.NONE,
        "k" + key,
        Integer.toString(partition),
        source == BACKFILL_SOURCE ? "backfill" : "s" + source,
        "e" + made,
        BigDecimal.valueOf(1L + random.below(MOST_CENTS), 2),
        false,
        made,
        0);
  }

  private boolean isDead(int source) {
    return source == spec.sources() - 1 && hasPassed(disorder.diesAfter());
  }

  private boolean isQuiet(int partition) {
    Duration after = disorder.quietAfter();
    Duration length = disorder.quietFor();
    return partition == spec.partitions() - 1
        && after != null
        && hasPassed(after)
        && (length == null || !hasPassed(after.plus(length)));
  }

  private boolean hasPassed(@Nullable Duration time) {
    return time != null && nowMillis >= (double) time.toMillis();
  }

  private long instant(double sinceStartMillis) {
    double millis = spec.startMillis() + Math.floor(sinceStartMillis);
    return (long) Math.max(Instants.EARLIEST, Math.min(Instants.LATEST, millis));
  }
}
