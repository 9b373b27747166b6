package io.slackwater.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.files.Scratch;
import java.nio.file.Path;

/** Runs the named parts of the benchmark. */
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] args) throws Exception {
    System.out.println("| Measure | Time | Against | Ratio |\n|---|---:|---:|---:|");
    try (Scratch scratch = Scratch.folder()) {
      var replay = new ReplayBenchmark(scratch.path());
      for (String part : args[0].split(",", -1)) {
        switch (part) {
          case "sweep" -> replay.sweep();
          case "parquet" -> replay.parquet();
          case "scale" -> replay.scale();
          case "flink" -> replay.flink();
          case "sql" -> replay.sql();
          case "jar" -> replay.jar();
          case "production" ->
              assertThat(
                      Jvms.running(ProductionBenchmark.class, "4g").inheritIO().start().waitFor())
                  .isZero();
          default -> replay.against(Path.of(part).toRealPath());
        }
      }
    }
  }
}
