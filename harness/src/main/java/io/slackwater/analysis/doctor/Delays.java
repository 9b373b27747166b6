package io.slackwater.analysis.doctor;

import java.util.Arrays;
import java.util.stream.LongStream;

/** A sample of delays. An empty one reads as no delay. */
final class Delays {
  static final Delays NONE = new Delays(LongStream.empty());

  private final long[] sortedMillis;

  Delays(LongStream millis) {
    this.sortedMillis = millis.sorted().toArray();
  }

  int size() {
    return sortedMillis.length;
  }

  long percentile(int percent) {
    return size() == 0 ? 0 : sortedMillis[(int) Math.round(percent / 100.0 * (size() - 1))];
  }

  long median() {
    return percentile(50);
  }

  /** The width of the middle four fifths. */
  long spread() {
    return percentile(90) - percentile(10);
  }

  long range() {
    return percentile(100) - percentile(0);
  }

  LongStream stream() {
    return Arrays.stream(sortedMillis);
  }
}
