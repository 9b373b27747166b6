package io.slackwater.freshness;

import io.slackwater.time.Instants;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One feed's watermark, and the latest gaps between its rises. The fields are public so that Flink
 * stores it without Kryo; savepoints hold it by this name.
 */
public final class FeedHistory {
  /** How many gaps to keep, where memory allows. */
  public static final int USUAL_GAPS = 1_000;

  private static final int FEWEST_GAPS = 5;

  /** The greatest event time; {@link Instants#NONE} until the feed speaks. */
  public long watermarkMillis = Instants.NONE;

  /** A ring of the latest gaps. */
  public long[] gapsMillis = {};

  /** How many gaps there have been. */
  public long rises;

  /** Notes an event. An old one changes nothing. At most {@code mostGaps} gaps are kept. */
  public void observe(long eventTimeMillis, int mostGaps) {
    if (eventTimeMillis <= watermarkMillis) {
      return;
    }
    if (watermarkMillis != Instants.NONE) {
      if (rises == gapsMillis.length && rises < mostGaps) {
        gapsMillis = Arrays.copyOf(gapsMillis, Math.min(mostGaps, 2 * gapsMillis.length + 2));
      }
      gapsMillis[(int) (rises++ % gapsMillis.length)] = eventTimeMillis - watermarkMillis;
    }
    watermarkMillis = eventTimeMillis;
  }

  /** The gap at this percentile, by nearest rank; null with too little history. */
  public @Nullable Long gapMillis(double percentile) {
    int kept = (int) Math.min(rises, gapsMillis.length);
    if (kept < FEWEST_GAPS) {
      return null;
    }
    long[] sorted = Arrays.copyOf(gapsMillis, kept);
    Arrays.sort(sorted);
    return sorted[Math.max(0, (int) Math.ceil(percentile * kept / 100) - 1)];
  }
}
