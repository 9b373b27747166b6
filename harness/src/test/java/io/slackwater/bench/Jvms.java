package io.slackwater.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts a benchmark's JVMs, all with the same options. */
final class Jvms {
  private Jvms() {}

  static ProcessBuilder running(Class<?> main, String heap, String... arguments) {
    var command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseParallelGC",
                "-Xmx" + heap,
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }
}
