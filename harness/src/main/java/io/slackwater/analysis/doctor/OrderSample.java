package io.slackwater.analysis.doctor;

import java.util.Arrays;

/** Times taken at even steps through a tape, which show whether it runs forwards as a whole. */
final class OrderSample {
  private static final long LONG_FOR_A_DELAY_MILLIS = 45_000;

  private final long[] millis = new long[512];
  private int size;
  private long step = 1;
  private long untilNext;

  void add(long time) {
    if (untilNext-- > 0) {
      return;
    }
    if (size == millis.length) {
      size /= 2;
      step *= 2;
      for (int i = 0; i < size; i++) {
        millis[i] = millis[2 * i];
      }
    }
    millis[size++] = time;
    untilNext = step - 1;
  }

  /**
   * The share of pairs in the wrong order: 0 forwards, a half if shuffled, and 1 backwards. It is 0
   * too where the disorder could be that of ordinary delays on a very short tape.
   */
  double inversions() {
    long inverted = 0;
    int descents = 0;
    for (int i = 1; i < size; i++) {
      descents += millis[i] < millis[i - 1] ? 1 : 0;
      for (int earlier = 0; earlier < i; earlier++) {
        inverted += millis[i] < millis[earlier] ? 1 : 0;
      }
    }
    boolean inRuns = 4 * descents < size || 4 * descents > 3 * size;
    return size > 1 && (inRuns || middleHalfMillis() >= LONG_FOR_A_DELAY_MILLIS)
        ? inverted / (size * (size - 1) / 2.0)
        : 0;
  }

  private long middleHalfMillis() {
    long[] sorted = Arrays.stream(millis, 0, size).sorted().toArray();
    return sorted[3 * size / 4] - sorted[size / 4];
  }
}
