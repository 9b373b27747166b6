package io.slackwater.bench;

import java.util.Arrays;

/** Times contenders in turn, so that a change in the machine's speed touches them all alike. */
final class Race {
  private Race() {}

  interface Contender {
    void run() throws Exception;
  }

  /** Each contender's median time in seconds, after {@code warmUps} rounds that are not timed. */
  static double[] medians(int warmUps, int rounds, Contender... contenders) throws Exception {
    double[][] seconds = new double[contenders.length][rounds];
    for (int round = -warmUps; round < rounds; round++) {
      for (int i = 0; i < contenders.length; i++) {
        System.gc();
        long started = System.nanoTime();
        contenders[i].run();
        seconds[i][Math.max(0, round)] = (System.nanoTime() - started) / 1e9;
      }
    }
    return Arrays.stream(seconds).mapToDouble(Race::median).toArray();
  }

  static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
