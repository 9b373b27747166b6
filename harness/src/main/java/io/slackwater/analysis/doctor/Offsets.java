package io.slackwater.analysis.doctor;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the feeds whose clocks are steadily off, by setting their delays beside the others'. */
final class Offsets {
  private static final long SECOND = 1_000;
  private static final long HALF_HOUR = 1_800_000;
  private static final long ZONE_TOLERANCE_MILLIS = 120_000;
  private static final int FEWEST_IF_TIGHT = 3;
  private static final int FEWEST_FOR_A_SKEW = 10;
  private static final int ENOUGH_FOR_QUARTILES = 40;

  private final Map<String, FeedDelays> feeds;
  private final boolean timed;
  private final long leastMillis;
  private final Delays usual;

  Offsets(Map<String, FeedDelays> feeds, Delays all, boolean timed, long leastMillis) {
    this.feeds = feeds;
    this.timed = timed;
    this.leastMillis = leastMillis;
    List<Delays> known = withAtLeast(FEWEST_FOR_A_SKEW);
    if (known.isEmpty() && timed) {
      known = withAtLeast(FEWEST_IF_TIGHT);
    }
    this.usual = known.isEmpty() ? all : usualAmong(known, timed);
  }

  Delays usual() {
    return usual;
  }

  Map<String, Offset> find(long tapeSpanMillis) {
    var found = new HashMap<String, Offset>();
    feeds.forEach(
        (name, feed) ->
            judge(name, feed.whole())
                .or(() -> judgeLately(name, feed.recent()))
                // Old events that all come at once are a backfill, however alike their ages.
                .filter(offset -> offset.behindMillis() < 0 || !feed.cameInARush(tapeSpanMillis))
                .ifPresent(offset -> found.put(name, offset)));
    return found;
  }

  private List<Delays> withAtLeast(int events) {
    return feeds.values().stream()
        .map(feed -> feed.whole().delays())
        .filter(delays -> delays.size() >= events)
        .toList();
  }

  /** The pooled delays of the majority; failing one, of those like the promptest feed. */
  private static Delays usualAmong(List<Delays> known, boolean timed) {
    List<Delays> possible =
        known.stream()
            .filter(delays -> !timed || delays.percentile(25) >= -SECOND)
            .sorted(
                Comparator.comparingLong((Delays delays) -> Math.abs(delays.median()))
                    .thenComparingLong(Delays::spread))
            .toList();
    if (possible.isEmpty()) {
      return Delays.NONE;
    }
    List<Delays> pool = like(possible.get((possible.size() - 1) / 2), possible);
    if (2 * pool.size() <= possible.size()) {
      pool = like(possible.get(0), possible);
    }
    return new Delays(pool.stream().flatMapToLong(Delays::stream));
  }

  private static List<Delays> like(Delays model, List<Delays> all) {
    return all.stream()
        .filter(
            each ->
                each.median() >= model.percentile(5) - SECOND
                    && each.median() <= model.percentile(90) + SECOND)
        .toList();
  }

  /** A tape can end in its stragglers, so a short stretch must be tight to count as a jump. */
  private Optional<Offset> judgeLately(String feed, FeedDelays.Stretch stretch) {
    return judge(feed, stretch)
        .filter(offset -> 4 * offset.delays().spread() <= Math.abs(offset.behindMillis()));
  }

  private Optional<Offset> judge(String feed, FeedDelays.Stretch stretch) {
    Delays delays = stretch.delays();
    // A replay's delays shrink as fast as its times advance. A wrong clock keeps its distance.
    if (stretch.spanMillis() < 4 * delays.spread()) {
      return Optional.empty();
    }
    long zone = zoneNear(delays);
    if (zone != 0) {
      return Optional.of(new Offset(feed, zone, true, delays));
    }
    long behind = delays.median() - Math.max(0, usual.median());
    boolean skewed =
        (delays.size() >= FEWEST_FOR_A_SKEW || isTight(delays, behind))
            && Math.abs(behind) > leastMillis
            && delays.spread() <= 3 * usual.spread() + Math.max(SECOND, Math.abs(behind) / 4)
            && standsApart(delays);
    return skewed ? Optional.of(new Offset(feed, behind, false, delays)) : Optional.empty();
  }

  /** A few measured delays will do, if they are all alike and far from any usual one. */
  private boolean isTight(Delays delays, long behindMillis) {
    return timed
        && delays.size() >= FEWEST_IF_TIGHT
        && 10 * Math.max(delays.range(), usual.spread()) <= Math.abs(behindMillis);
  }

  private boolean standsApart(Delays delays) {
    int edge = delays.size() >= ENOUGH_FOR_QUARTILES ? 25 : 10;
    boolean beforeItHappened = timed && delays.percentile(100 - edge) < -SECOND;
    return beforeItHappened
        || delays.percentile(edge) > usual.percentile(100 - edge) + SECOND / 2
        || delays.percentile(100 - edge) < usual.percentile(edge) - SECOND / 2;
  }

  /** Whole hours up to 14, or the half hours that zones from Iran eastward keep; else 0. */
  private long zoneNear(Delays delays) {
    long halves = Math.round((double) delays.median() / HALF_HOUR);
    boolean isZone =
        Math.abs(halves) <= 28
            && (halves % 2 == 0 || Math.abs(halves) >= 7)
            && (delays.size() >= FEWEST_IF_TIGHT
                || (timed && delays.size() == 2 && delays.range() <= SECOND))
            && Math.abs(delays.median() - halves * HALF_HOUR) <= ZONE_TOLERANCE_MILLIS
            && delays.spread() <= 2 * ZONE_TOLERANCE_MILLIS;
    return isZone ? halves * HALF_HOUR : 0;
  }
}
