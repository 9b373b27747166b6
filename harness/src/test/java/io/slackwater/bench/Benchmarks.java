package io.slackwater.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the named parts of the benchmark, each in a JVM of its own. */
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    System.out.println("| Measure | Time | Against | Ratio |\n|---|---:|---:|---:|");
    for (String part : args[0].split(",", -1)) {
      var command =
          new ArrayList<>(
              List.of(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:+UseParallelGC",
                  part.equals("scale") ? "-Xmx128m" : "-Xmx4g",
                  "--add-opens=java.base/java.util=ALL-UNNAMED",
                  "-cp",
                  System.getProperty("java.class.path")));
      command.addAll(
          part.equals("production")
              ? List.of("io.slackwater.bench.ProductionBenchmark")
              : List.of(ReplayBenchmark.class.getName(), part));
      if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
        throw new IllegalStateException("The " + part + " benchmark failed.");
      }
    }
  }
}
