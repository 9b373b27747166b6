package io.slackwater.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** What Jazzer calls. {@code .ci/fuzz} starts it. */
public final class Fuzzer {
  private static Target target;

  private Fuzzer() {}

  /** Takes the target's name, and the corpus folder in which to put its seeds. */
  public static void fuzzerInitialize(String[] args) throws IOException {
    target = Target.valueOf(args[0].toUpperCase(Locale.ROOT));
    List<byte[]> seeds = target.seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(Path.of(args[1], "seed-" + i), seeds.get(i));
    }
  }

  public static void fuzzerTestOneInput(byte[] input) {
    target.run(input);
  }
}
