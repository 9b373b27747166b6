package io.slackwater.profile;

import io.slackwater.profile.LagProfile.Bucket;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A histogram of needed lags, with 350 buckets to each power of ten. Round lags stay exact. */
public final class NeededLags {
  private final Map<Long, Long> counts = new TreeMap<>();

  public void add(long lagMillis, long count) {
    if (count > 0) {
      counts.merge(roundedUp(lagMillis), count, Long::sum);
    }
  }

  /** In rising order. */
  public List<Bucket> buckets() {
    return counts.entrySet().stream().map(it -> new Bucket(it.getKey(), it.getValue())).toList();
  }

  private static long roundedUp(long millis) {
    long unit = 1;
    while (millis / unit >= 1000) {
      unit *= 10;
    }
    long step = unit * (millis / unit < 200 ? 1 : millis / unit < 500 ? 2 : 5);
    return (millis + step - 1) / step * step;
  }
}
