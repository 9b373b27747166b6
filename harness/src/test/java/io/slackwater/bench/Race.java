package io.slackwater.bench;

import java.util.Arrays;

/** Times contenders in turn, so that a change in the machine's speed touches them all alike. */
final class Race {
  private Race() {}

  interface Contender {
    double seconds() throws Exception;
  }

  /** Each contender's median time. */
  static double[] medians(int rounds, Contender... contenders) throws Exception {
    double[][] seconds = new double[contenders.length][rounds];
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < contenders.length; i++) {
        seconds[i][round] = contenders[i].seconds();
      }
    }
    return Arrays.stream(seconds).mapToDouble(Race::median).toArray();
  }

  static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
