package io.slackwater.scenario.generate;

import java.util.SplittableRandom;

/** Seeded draws. StrictMath makes them the same on every machine. */
final class SeededRandom {
  private static final double NORMAL_P99 = 2.3263478740408408;

  private final SplittableRandom random;

  SeededRandom(long seed) {
    this.random = new SplittableRandom(seed);
  }

  /** From 0 up to, but never, 1. */
  double uniform() {
    return (random.nextLong() >>> 11) * 0x1.0p-53;
  }

  int below(int bound) {
    return (int) (uniform() * bound);
  }

  double exponential(double mean) {
    return -mean * StrictMath.log(1 - uniform());
  }

  /** The spread of a log-normal whose 99th percentile is this many times its median. */
  static double spreadFor(double p99OverMedian) {
    return StrictMath.log(p99OverMedian) / NORMAL_P99;
  }

  double logNormal(double median, double spread) {
    double normal = Math.sqrt(exponential(2)) * StrictMath.cos(2 * Math.PI * uniform());
    return median * StrictMath.exp(spread * normal);
  }
}
