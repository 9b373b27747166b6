package io.slackwater.bench;

import java.io.IOException;

/** Runs the named parts of the benchmark, each in a JVM of its own. */
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    System.out.println("| Measure | Time | Against | Ratio |\n|---|---:|---:|---:|");
    for (String part : args[0].split(",", -1)) {
      ProcessBuilder jvm =
          part.equals("production")
              ? Jvms.running(ProductionBenchmark.class, "4g")
              : Jvms.running(ReplayBenchmark.class, part.equals("scale") ? "128m" : "4g", part);
      if (jvm.inheritIO().start().waitFor() != 0) {
        throw new IllegalStateException("The " + part + " benchmark failed.");
      }
    }
  }
}
