package io.slackwater.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Runs a shell command with the packaged {@code slackwater} on its path. */
public final class Shell {
  private Shell() {}

  /** Temporary files go to {@code tmp} in the folder. */
  public static ProcessBuilder prepare(Path folder, String command, String javaOptions)
      throws IOException {
    Path tmp = Files.createDirectories(folder.resolve("tmp"));
    var builder = new ProcessBuilder("bash", "-c", command).directory(folder.toFile());
    Map<String, String> environment = builder.environment();
    environment.merge(
        "PATH",
        Cli.ROOT.resolve("harness/src/main/bin").toString(),
        (path, bin) -> bin + File.pathSeparator + path);
    environment.put("SLACKWATER_LIB", Cli.ROOT.resolve("harness/target/lib").toString());
    environment.put("XDG_CACHE_HOME", Cli.ROOT.resolve("harness/target/cache").toString());
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("JAVA_OPTS", "-Djava.io.tmpdir=" + tmp + " " + javaOptions);
    return builder;
  }

  public static Cli run(Path folder, String command, String javaOptions)
      throws IOException, InterruptedException {
    Path out = folder.resolve(".out");
    Path err = folder.resolve(".err");
    Process process =
        prepare(folder, command, javaOptions)
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    process.getOutputStream().close();
    return new Cli(process.waitFor(), Files.readString(out), Files.readString(err));
  }
}
